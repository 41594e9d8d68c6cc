#pragma once

#include "circuit/block.hpp"
#include "circuit/native/assembler.hpp"

// Code for products and remainders of polynomials over GF(2).

namespace gfsim::circuit::native {

Sum multiply(Assembler& code, Value a, Value b);
/// The same into one limb, which the product must fit.
void multiply_into(Assembler& code, Value a, Value b, Limb* out);
Sum reduce(Assembler& code, Sum dividend, const Divisor& divisor);

}  // namespace gfsim::circuit::native
