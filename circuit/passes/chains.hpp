#pragma once

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// Long division and other recurrences compute a linear map by a chain, which a dense modulus makes
/// as long as the word. This computes each such map straight from its matrix.
Block without_long_chains(Block block);

}  // namespace gfsim::circuit
