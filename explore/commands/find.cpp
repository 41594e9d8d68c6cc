#include "explore/sweep/find.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/cli/synthesis_arguments.hpp"
#include "explore/goals/goals_text.hpp"

namespace gfsim::explore {
namespace {

Goals goals_from(const Arguments& arguments, const Question& question,
                 const Technology& technology) {
    const std::vector<std::string> known = goal_names(true, question.architectures);
    Goals goals{.objectives = {}};
    for (const auto& [option, text] : arguments.in_order({"minimize", "maximize"})) {
        const std::string name = goals.add_measure(text, known);
        if (std::ranges::count(goals.objectives, name, &Objective::name) > 0)
            throw BadInput(fmt::format("{} is an objective twice", quote(name)));
        goals.objectives.push_back({name, option == "maximize"});
    }
    if (goals.objectives.empty()) goals.objectives = default_objectives(technology.kind());
    for (const std::string& text : arguments.texts("where")) add_condition(goals, text, known);

    for (const Constraint& constraint : goals.constraints) {
        if (is_platform_parameter(constraint.field))
            throw BadInput(
                fmt::format("{0} is not searched; give it as a key, {0}=X", constraint.field));
    }
    if (const std::string_view why = technology.why_no(*find_field("fmax_mhz"));
        !why.empty() && question.settings.contains("clock_mhz"))
        throw BadInput(
            fmt::format("clock_mhz does not go with {}: {}", quote(technology.name), why));

    for (const Field& field : result_fields()) {
        if (!goals.names(field.name)) continue;
        if (!field.estimate.empty()) {
            throw BadInput(
                fmt::format("{} cannot be searched for; give {}, and --liberty to check it",
                            field.name, field.estimate));
        }
        if (const std::string_view why = technology.why_no(field); !why.empty())
            throw BadInput(fmt::format("{} lacks {}: {}", quote(technology.name), field.name, why));
    }
    return goals;
}

Config config_from(const Arguments& arguments) {
    const auto points = static_cast<int>(
        arguments.integer("points", 1, max_search_points).value_or(default_search_points));
    const Question question(parse_settings(arguments.operands(0, Arguments::any_number)), points);
    const CellLibraryPtr library =
        arguments.has("liberty") || arguments.has("dont-use") ? library_from(arguments) : nullptr;
    const TechnologyPtr technology =
        library && !arguments.has("tech")
            ? technology_for(*library)
            : load_technology(arguments.text_or("tech", default_technology));

    Config config{.name = question.text,
                  .technologies = {technology},
                  .questions = {question},
                  .goals = goals_from(arguments, question, *technology)};
    config.common = {.technology = technology,
                     .simulation = {.seed = seed_from(arguments)},
                     .with_energy = config.goals.names_an_energy()};
    if (config.common.with_energy) technology->require_energy();
    if (!library) return config;
    if (!technology->needs_library())
        throw BadInput(fmt::format("{} is an FPGA, so it does not go with --liberty",
                                   quote(technology->name)));
    if (!technology->shares_unit_with(*library))
        throw BadInput(fmt::format(
            "{} is not a technology of {}, whose NAND gate has another area; leave out --tech",
            quote(technology->name), quote(library->name)));
    config.synthesis = {SynthesisPlan::Extent::pareto, {{technology->name, library}}};
    return config;
}

int find(const Arguments& arguments) {
    const SweepOptions options{.folder = arguments.text_or("out", ""),
                               .jobs = jobs_from(arguments),
                               .scheduler = arguments.text_or("scheduler", ""),
                               .with_report = !arguments.has("no-report")};
    return run_find(config_from(arguments), options, arguments.has("json"));
}

const CommandRegistration find_best_command({
    .name = "find",
    .operands = "op=OP KEY=VALUE...",
    .summary = "Search every architecture for the best design under your conditions",
    .options =
        {
            {"minimize", "FIELD", "an objective: a field, a parameter or an expression", true},
            {"maximize", "FIELD", "the same, where more is better", true},
            {"where", "CONDITION", "'FIELD<=X', 'FIELD>=X' or 'FIELD=X'", true},
            {"tech", "NAME|FILE", fmt::format("technology (default {})", default_technology)},
            {"points", "N",
             fmt::format("the most designs to evaluate (default {})", default_search_points)},
            seed_option(),
            jobs_option(),
            {"scheduler", "ADDRESS", "evaluate on the Dask cluster at this address"},
            liberty_option(),
            dont_use_option(),
            {"out", "DIR", "keep every point there, as a sweep does; another question reuses them"},
            no_report_option(),
            json_option(),
        },
    .run = find,
});

}  // namespace
}  // namespace gfsim::explore
