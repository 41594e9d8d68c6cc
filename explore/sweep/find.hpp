#pragma once

#include "explore/sweep/sweep.hpp"

namespace gfsim::explore {

/// Answers the one question of a config, in its one technology, and prints that. Without a folder
/// nothing is kept. Returns the exit status.
int run_find(const Config& config, const SweepOptions& options, bool as_json);

}  // namespace gfsim::explore
