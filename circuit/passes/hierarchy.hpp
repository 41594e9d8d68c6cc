#pragma once

#include <functional>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// Applies `rewrite` to the block, and once to each different block within it that is not part of
/// another whole architecture. Throws CircuitError unless it keeps the ports, the children and the
/// registers, and what each of them is given on random states.
Block with_each_block_rewritten(const Block& block,
                                const std::function<Block(const Block&)>& rewrite);

}  // namespace gfsim::circuit
