#pragma once

#include "circuit/circuit.hpp"
#include "models/operation.hpp"

namespace gfsim::models {

/// What a stream does with a long message whose blocks are offered without a pause.
struct BlockTiming {
    /// From the last block to the result.
    std::int64_t latency_cycles = 0;
    /// From one block to the next, in the mean.
    double interval_cycles = 0;
    bool is_right = false;
};

BlockTiming measure_blocks(const circuit::Circuit& circuit, const Operation& operation,
                           const Reference& reference);

}  // namespace gfsim::models
