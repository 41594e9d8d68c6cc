#pragma once

#include "arith/normal_field.hpp"

namespace gfsim::arith {

/// The product in GF(2^(m1 m2)), in the basis made of the products of two subfields' normal bases:
/// bit i m2 + j is the coordinate of element i of the first times element j of the second.
Bits composite_product(const NormalField& first, const NormalField& second, const Bits& a,
                       const Bits& b);

}  // namespace gfsim::arith
