#pragma once

#include <span>

#include "arith/kernels/kernels.hpp"
#include "base/bits.hpp"

// Polynomials over GF(2), without a modulus. Bit i is the coefficient of x^i.
namespace gfsim::arith {

/// sum += term * x^shift, cut to the length of `sum`.
void add_shifted_up(std::span<Word> sum, std::span<const Word> term, int shift);

/// out = floor(value / x^shift), cut to the length of `out`. The two may start at the same word.
void copy_shifted_down(std::span<Word> out, std::span<const Word> value, int shift);

/// Clears the bits from `width` up.
void keep_low_bits(std::span<Word> value, int width);

/// The 2n words of the product of two polynomials of n words.
void multiply_polynomials(const Kernels& kernels, Word* out, const Word* a, const Word* b, int n);

/// Leaves the remainder in `value`, and returns the quotient. The divisor is not zero.
Bits divide_polynomial(Bits& value, const Bits& divisor);

bool are_coprime(Bits a, Bits b);

}  // namespace gfsim::arith
