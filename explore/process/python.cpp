#include "explore/process/python.hpp"

#include <cstdlib>
#include <stdexcept>

#include "explore/installation.hpp"

namespace gfsim::explore {
namespace {

std::string interpreter() {
    const char* named = std::getenv("GFSIM_PYTHON");
    return named != nullptr ? named : "";
}

}  // namespace

bool has_python() {
    return !interpreter().empty();
}

std::string why_no_python() {
    return "this needs gfsim's Python package; run the ./gfsim launcher or the command that pip "
           "installs, or set GFSIM_PYTHON to a Python that has the package";
}

Launch python_launch(const std::vector<std::string>& arguments) {
    if (!has_python()) throw std::runtime_error(why_no_python());
    // The safe path keeps a file in the current folder, such as gfsim.py, from being imported.
    Launch launch{.command = {interpreter(), "-m", "gfsim"},
                  .environment = {{"GFSIM_PROGRAM", program_path()}, {"PYTHONSAFEPATH", "1"}}};
    launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
    return launch;
}

}  // namespace gfsim::explore
