#pragma once

#include "arith/modulus.hpp"
#include "circuit/block.hpp"

namespace gfsim::arch {

/// Squaring in a polynomial basis, for circuit::linear: bit i sums those a_j for which
/// x^(2j) mod f has bit i set. No sum is shared between two bits.
circuit::LinearMap squaring_map(const arith::Modulus& modulus);

}  // namespace gfsim::arch
