#pragma once

#include <filesystem>
#include <string>

#include "explore/search/search.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/plan.hpp"

namespace gfsim::explore {

struct SweepOptions {
    std::filesystem::path folder;
    Shard shard;
    int jobs = 1;
    /// The address of a Dask scheduler, or empty for this machine.
    std::string scheduler;
    bool with_report = true;
};

/// Throws BadInput if a scheduler cannot be used. With a folder, Ctrl-C then says how to resume.
void prepare_to_evaluate(const SweepOptions& options);

/// One for each technology and question. Throws Infeasible if the config has no design at all.
std::deque<Search> begin_searches(const Config& config);

/// Evaluates the points that the folder's store lacks, and publishes all. Returns the exit status.
int run_sweep(const Config& config, const SweepOptions& options);

/// The number of points of each architecture, for a dry run.
std::string count_points(const Config& config, Shard shard);

}  // namespace gfsim::explore
