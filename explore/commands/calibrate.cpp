#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/cli/synthesis_arguments.hpp"
#include "explore/installation.hpp"
#include "explore/synthesis/calibration.hpp"
#include "explore/synthesis/table_figures.hpp"
#include "explore/synthesis/tool.hpp"
#include "explore/technology/kinds.hpp"
#include "explore/technology/technology.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

std::string error_table(const Json& calibration) {
    Table table("lrrrrrrr");
    table.add({"errors", "designs", "area, mean", "worst", "period, mean", "worst", "energy, mean",
               "worst"});
    for (const auto& [key, label] : {std::pair{"fitted", "in the fit"}, {"held_out", "held out"}}) {
        const Json& errors = calibration.at(key);
        std::vector<std::string> row{label, std::to_string(errors.at("designs").size())};
        for (const char* figure :
             {"area_error_percent", "cpd_error_percent", "energy_error_percent"}) {
            for (const Json& percent : errors.at(figure)) {
                row.push_back(fmt::format("{:.1f}%", percent.get<double>()));
            }
        }
        table.add(row);
    }
    return table.to_string();
}

int calibrate(const Arguments& arguments) {
    arguments.operands(0, 0);
    const fs::path out = arguments.text("out");
    const int jobs = jobs_from(arguments);
    const FlowOptions options{timeout_seconds_from(arguments)};
    const CellLibraryPtr library = library_from(arguments);
    std::vector<Sample> samples = read_samples(
        arguments.text_or("designs", (shipped_configs() / "calibration.json").string()));
    const std::string source = fmt::format("gfsim calibrate, {}", blank_seal);
    const FileKind kind = marked_near_start(source.substr(0, source.find(':')));
    {
        const OutputFile trial(out, kind);
    }  // Before minutes of synthesis, and not after them.
    const Json tools{{"yosys", version_of(yosys)}, {"opensta", version_of(opensta)}};

    fmt::print(stderr, "synthesising {} for {}\n", counted(std::ssize(samples), "design"),
               quote(library->name));
    synthesize_samples(samples, *library, options, jobs);
    const circuit::CellTechnology technology = fit_technology(table_figures(*library), samples);

    Json file{{"format", technology_format},
              {"source", source},
              {"description", fmt::format("Fitted by gfsim calibrate to {}.", library->name)}};
    file.update(figures_json(technology));
    Json cells;
    for (const auto& [kind, cell] : library->choices()) cells[kind] = cell;
    file["calibration"] = {{"library", library->name},
                           {"library_digest", library->digest},
                           {"dont_use", arguments.texts("dont-use")},
                           {"cells", cells},
                           {"tools", tools},
                           {"fitted", errors_json(technology, samples, false)},
                           {"held_out", errors_json(technology, samples, true)}};
    write_file(out, kind, json_document(file));
    fmt::print("{}\n{}{}\n", choices_text(*library), error_table(file["calibration"]),
               out.string());
    return exit_success;
}

const CommandRegistration calibrate_command({
    .name = "calibrate",
    .operands = "--liberty FILE --out TECHNOLOGY.json",
    .summary = "Fit a technology to a cell library, by synthesising small designs of every family",
    .options =
        {
            liberty_option(),
            dont_use_option(),
            {"out", "TECHNOLOGY.json", "the file to write, for --tech"},
            {"designs", "FILE",
             "designs to fit and to test on (default: configs/calibration.json)"},
            jobs_option(),
            timeout_option(),
        },
    .run = calibrate,
});

}  // namespace
}  // namespace gfsim::explore
