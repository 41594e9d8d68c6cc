#include "explore/cli/synthesis_arguments.hpp"
#include "explore/text/table.hpp"

#include <fmt/core.h>

#include "explore/installation.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/synthesis/table_figures.hpp"
#include "explore/technology/kinds.hpp"

namespace gfsim::explore {

Option liberty_option() {
    return {"liberty", "FILE",
            "cell library: a Liberty file, plain or gzipped; once for each of its files", true};
}

Option dont_use_option() {
    return {"dont-use", "PATTERN", "leave out the cells that match, such as 'XNOR*'", true};
}

CellLibraryPtr library_from(const Arguments& arguments) {
    arguments.text("liberty");  // It throws if there is none.
    const std::vector<std::string> files = arguments.texts("liberty");
    return load_cell_library({files.begin(), files.end()}, arguments.texts("dont-use"));
}

TechnologyPtr technology_for(const CellLibrary& library) {
    for (const std::string& name : shipped_names("technology")) {
        TechnologyPtr technology = load_technology(name);
        if (technology->was_fitted_to(library)) return technology;
    }
    fmt::print(stderr,
               "gfsim: the estimate is rough, since no technology is calibrated on this "
               "library; 'gfsim calibrate' makes one for --tech\n");
    return cell_technology(library.name + " (uncalibrated)", table_figures(library));
}

std::string choices_text(const CellLibrary& library) {
    Table table("ll");
    for (const auto& [kind, cell] : library.choices()) {
        table.add({std::string(kind), printable(cell)});
    }
    return fmt::format("cells chosen from {}\n{}", printable(library.name), table.to_string(2));
}

Option timeout_option() {
    return {"timeout", "SECONDS",
            fmt::format("stop a tool that runs longer (default {})", FlowOptions().limit_seconds)};
}

double timeout_seconds_from(const Arguments& arguments) {
    constexpr int max_seconds = 1'000'000'000;
    const auto seconds = arguments.integer("timeout", 1, max_seconds);
    return seconds ? static_cast<double>(*seconds) : FlowOptions().limit_seconds;
}

}  // namespace gfsim::explore
