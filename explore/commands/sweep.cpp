#include "explore/sweep/sweep.hpp"

#include <fmt/core.h>

#include "explore/cli/design_arguments.hpp"
#include "explore/installation.hpp"
#include "explore/sweep/config.hpp"

namespace gfsim::explore {
namespace {

/// A file, or else the name of a shipped config.
std::filesystem::path config_path(const std::string& argument) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(argument, ignored)) return argument;
    return find_shipped("sweeps", argument).value_or(argument);
}

int sweep(const Arguments& arguments) {
    const std::string& config_name = arguments.operands(1, 1)[0];
    const bool dry_run = arguments.has("dry-run");
    const SweepOptions options{.folder = dry_run ? "" : arguments.text("out"),
                               .shard = parse_shard(arguments.text_or("shard", "1/1")),
                               .jobs = jobs_from(arguments),
                               .scheduler = arguments.text_or("scheduler", ""),
                               .with_report = !arguments.has("no-report")};
    const Config config = read_config(config_path(config_name));
    fmt::print(stderr, "{}", config.notes);
    if (!dry_run) return run_sweep(config, options);
    fmt::print("{}", count_points(config, options.shard));
    return exit_success;
}

const CommandRegistration sweep_command({
    .name = "sweep",
    .operands = "CONFIG --out DIR",
    .summary = "Evaluate every design of a JSON config, and find the Pareto fronts",
    .options =
        {
            {"out", "DIR", "folder for the results; a sweep that stopped there is resumed"},
            jobs_option(),
            {"dry-run", "", "check the config and count its points; write nothing"},
            no_report_option(),
            {"shard", "I/N", "evaluate only part I of N, for 'gfsim merge'"},
            {"scheduler", "ADDRESS", "evaluate on the Dask cluster at this address"},
        },
    .run = sweep,
});

}  // namespace
}  // namespace gfsim::explore
