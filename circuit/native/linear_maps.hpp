#pragma once

#include "circuit/block.hpp"
#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// Code for a sparse map, such as a squarer or a permutation, which fetches one tap for each of 64
/// rows at a time. Writes nothing, and returns false, where tables would be faster.
bool map_by_gathering(Assembler& code, const LinearMap& map, Value input, Limb* out);

}  // namespace gfsim::circuit::native
