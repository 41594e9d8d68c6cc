#pragma once

#include "circuit/block.hpp"
#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// Code for a sparse map such as a squarer, by BMI2: taps that keep their order between two limbs
/// are moved together. Writes nothing, and returns false, where tables would be faster.
bool move_bits(Assembler& code, const LinearMap& map, Value input, Limb* out);

}  // namespace gfsim::circuit::native
