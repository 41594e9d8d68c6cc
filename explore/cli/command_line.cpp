#include "explore/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/errors.hpp"
#include "base/isa.hpp"
#include "explore/cli/command.hpp"
#include "explore/installation.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

std::string overview() {
    Table table;
    for (const Command* command : commands()) table.add({command->name, command->summary});
    return fmt::format(
        "gfsim simulates GF(2^m) hardware clock by clock and explores its design space.\n\n"
        "Usage: gfsim COMMAND [ARGUMENTS]\n\n{}\n"
        "'gfsim COMMAND --help' explains a command, and 'gfsim --version' names this build.\n"
        "To begin: gfsim run gnb-dl-pipo m=163 d=8\n",
        table.to_string(2));
}

std::string help_for(const Command& command) {
    Table table;
    for (const Option& option : command.options) {
        table.add({fmt::format("--{} {}", option.name, option.value_name), option.help});
    }
    std::string help = fmt::format("Usage: gfsim {}{}{}{}\n\n{}.\n", command.name,
                                   command.operands.empty() ? "" : " ", command.operands,
                                   command.options.empty() ? "" : " [OPTIONS]", command.summary);
    return command.options.empty() ? help : help + "\n" + table.to_string(2);
}

bool is_help_flag(const std::string& word) {
    return word == "--help" || word == "-h";
}

int dispatch(const std::vector<std::string>& words) {
    if (words.empty()) {
        fmt::print(stderr, "{}", overview());
        return exit_bad_input;
    }
    if (words[0] == "--version") {
        fmt::print("gfsim {}\n", program_version());
        return exit_success;
    }
    if (words[0] == "help" || is_help_flag(words[0])) {
        fmt::print("{}", words.size() > 1 ? help_for(find_command(words[1])) : overview());
        return exit_success;
    }
    const Command& command = find_command(words[0]);
    if (std::ranges::any_of(words, is_help_flag)) {
        fmt::print("{}", help_for(command));
        return exit_success;
    }
    active_isa();  // A bad GFSIM_ISA is bad input, not a failure of every point of a sweep.
    return command.run(Arguments(command, {words.begin() + 1, words.end()}));
}

int report(const char* message, int status) {
    std::fflush(stdout);
    std::fprintf(stderr, "gfsim: %s\n", message);
    return status;
}

}  // namespace

int run_command_line(int argc, char** argv) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    try {
        const int status = dispatch({argv + 1, argv + argc});
        if (std::fflush(stdout) == 0) return status;
        throw std::runtime_error(
            fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    } catch (const BadInput& error) {
        return report(error.what(), exit_bad_input);
    } catch (const std::bad_alloc&) {
        return report("out of memory", exit_failure);
    } catch (const std::exception& error) {
        return report(error.what(), exit_failure);
    }
}

}  // namespace gfsim::explore

// The SystemC library does not link without this function. A program may define its own.
extern "C" [[gnu::weak]] int sc_main(int argc, char** argv) {
    return gfsim::explore::run_command_line(argc, argv);
}
