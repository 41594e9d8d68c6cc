#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/digest.hpp"

namespace gfsim::explore {

struct Config;

/// Shard I of N has every N-th point, from the I-th on.
struct Shard {
    int index = 1;
    int count = 1;
};

/// Reads "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

struct PlannedPoint {
    /// Of everything that affects its record.
    Digest key;
    /// For Config::job().
    std::uint32_t index;
};

/// The distinct points of a config, in its order.
struct Plan {
    /// Those of one shard.
    std::vector<PlannedPoint> points;
    /// Of the points of all shards.
    Digest identity;
    Shard shard;
};

/// Resolves every point, so that bad input is refused before any work is done.
Plan make_plan(const Config& config, Shard shard);

}  // namespace gfsim::explore
