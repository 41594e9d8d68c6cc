#pragma once

#include "circuit/block.hpp"
#include "circuit/native/assembler.hpp"

// Code for products and remainders of polynomials over GF(2).

namespace gfsim::circuit::native {

/// Bits [from, from + width) of the product, moved down to bit 0.
Sum multiply(Assembler& code, Value a, Value b, int from, int width);
inline Sum multiply(Assembler& code, Value a, Value b) {
    return multiply(code, a, b, 0, a.width + b.width);
}
/// The whole product into one limb, which it must fit.
void multiply_into(Assembler& code, Value a, Value b, Limb* out);
Sum reduce(Assembler& code, Sum dividend, const Divisor& divisor);

}  // namespace gfsim::circuit::native
