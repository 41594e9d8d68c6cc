#pragma once

#include "circuit/block.hpp"

namespace gfsim::arch {

/// Steps a block that has the handshake, and counts the edges after the load until `done`. Throws
/// Infeasible if that count is not the same for a few operands, or is more than `limit`.
int measure_fixed_latency(const circuit::BlockPtr& block, int limit);

}  // namespace gfsim::arch
