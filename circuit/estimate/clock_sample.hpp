#pragma once

#include <random>
#include <vector>

#include "circuit/estimate/workload.hpp"
#include "circuit/lanes/timed_engine.hpp"

namespace gfsim::circuit {

/// What switches in a clock depends only on the inputs and registers before and after its edge.
/// These are they, by flat net, with one clock in each lane.
struct ClockSample {
    std::vector<TimedEngine::Lanes> before;
    std::vector<TimedEngine::Lanes> after;
};

/// Goes on with a stream that is warm. Each group of lanes has operations of its own, so the groups
/// are independent; its lanes are each from another 64th of an operation, so every phase has its
/// share.
ClockSample sample_clocks(OperationStream& stream, const FlatNetlist& flat, double interval_cycles,
                          std::mt19937_64& generator);

}  // namespace gfsim::circuit
