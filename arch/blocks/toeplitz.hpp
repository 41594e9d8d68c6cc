#pragma once

#include "circuit/builder.hpp"

namespace gfsim::arch {

/// As circuit::toeplitz_product for a square matrix, by 3 products of half the size (`split` 2) or
/// 6 of a third (`split` 3) at each level. A size that does not divide is padded, and sizes up to
/// the cut-off are multiplied by the schoolbook method.
circuit::Word split_toeplitz_product(circuit::Word diagonals, circuit::Word vector, int split,
                                     int cutoff);

}  // namespace gfsim::arch
