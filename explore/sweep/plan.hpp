#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/point/job.hpp"

namespace gfsim::explore {

/// Shard I of N has every N-th point, from the I-th on.
struct Shard {
    int index = 1;
    int count = 1;
};

/// Reads "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

/// The distinct jobs of a source, in its order.
struct Plan {
    /// The keys of those in one shard.
    std::vector<Digest> keys;
    /// For each of those, the key of its circuit on the default platform.
    std::vector<Digest> circuits;
    /// Of the jobs of all shards.
    Digest identity;
    Shard shard;
};

/// Goes through every job, so that bad input is refused before any work is done.
Plan make_plan(const JobSource& source, Shard shard);

/// Finds the jobs of some keys again. `visit` is given the index of each key and its job, once.
/// With `as_circuits`, the keys are of jobs on the default platform.
void find_jobs(const JobSource& source, std::span<const Digest> keys,
               const std::function<void(std::size_t, const Job&)>& visit, bool as_circuits = false);

}  // namespace gfsim::explore
