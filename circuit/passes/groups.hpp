#pragma once

#include <functional>
#include <optional>
#include <span>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// Is given a network, and the level of each net before its gates. Gives a better one, or nothing.
using NetworkPass = std::function<std::optional<Network>(const Network&, std::span<const int>)>;

/// Applies the pass to each piece of the block's own core logic. A piece that it improves
/// becomes one network node. Registers, ports, children and support logic stay as they are.
Block with_core_logic_rewritten(const Block& block, const NetworkPass& pass);

}  // namespace gfsim::circuit
