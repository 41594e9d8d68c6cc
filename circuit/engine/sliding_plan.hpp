#pragma once

#include "circuit/block.hpp"
#include "circuit/engine/arena.hpp"

namespace gfsim::circuit::engine {

const SlidingPlan* plan_sliding(const Node& node, int a_width, int b_width, int slices,
                                Arena& arena);

}  // namespace gfsim::circuit::engine
