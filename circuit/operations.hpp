#pragma once

#include <vector>

#include "circuit/builder.hpp"

// The logic that a block is written in. Each operation has one lowering to gates. Wherever many
// terms are summed, the tree of each bit joins the earliest terms first.

namespace gfsim::circuit {

// Wiring, which costs no gates.

/// The first part is the lowest.
Word concat(const std::vector<Word>& parts);
/// Bit i of the result is bit (i - shift) mod width.
Word rotate(Word x, int shift);
/// Cut, or extended with zeros, at the top.
Word resize(Word x, int width);
/// `width` bits that hold x from bit `offset` up, and zeros. What falls outside is cut off.
Word place(Word x, int offset, int width);
/// Both keep the width and fill with zeros.
Word shift_up(Word x, int shift);
Word shift_down(Word x, int shift);
Word repeat(Word bit, int width);
/// Bit i of the result is x[sources[i]], or zero where that is negative.
Word gather(Word x, const std::vector<int>& sources);

// Bitwise logic.

Word operator^(Word a, Word b);
Word operator&(Word a, Word b);
Word operator|(Word a, Word b);
Word operator~(Word x);
/// One XOR tree, where a ^ b ^ c is a chain.
Word sum(const std::vector<Word>& terms);
/// One OR tree.
Word either(const std::vector<Word>& terms);
/// Every bit of `x` ANDed with `bit`.
Word times(Word bit, Word x);
Word select(Word bit, Word if_one, Word if_zero);
/// options[index], by a tree of multiplexers. An index past the end gives one of the options.
Word pick(Word index, const std::vector<Word>& options);
/// One XOR tree for each row.
Word linear(LinearMap map, Word x);

// Control.

Word any(Word x);
Word is_zero(Word x);
Word equals(Word x, const Bits& value);
Word equals(Word x, std::uint64_t value);
/// As unsigned integers.
Word less_than(Word a, Word b);
/// Wraps around.
Word increment(Word x);
/// words[address], or zero past the end: a decoder, and an OR tree for each bit.
Word rom(Word address, std::vector<Bits> words);

// Products. Bit i of a word is the coefficient of X^i. An addend joins the product's own trees.

/// x·X^shift modulo the divisor, by long division.
Word remainder(Word x, const Divisor& divisor, int shift = 0);
/// x·X^j modulo the divisor for j < count, each row made from the one before.
std::vector<Word> shifted_rows(Word x, const Divisor& divisor, int count);
/// The sum of digit[j]·rows[j]. Rows past the width of the digit are left out.
Word dot(Word digit, const std::vector<Word>& rows, Word addend = {});
/// The schoolbook product, of width a + b - 1 or else that of the addend.
Word carryless_product(Word a, Word b, Word addend = {});
/// The Toeplitz matrix of `diagonals` times `vector`: bit r is the sum over j of
/// vector[j]·diagonals[r - j + n - 1], where n is the width of the vector.
Word toeplitz_product(Word diagonals, Word vector, Word addend = {});
/// One slice of `form` for each bit of `enable`. A slice reads `a` through a mask of support gates,
/// which slices with the same enable signal share and a constant one removes.
Word sliding_products(SlidingForm form, Word a, Word b, Word enable, Word addend = {});

}  // namespace gfsim::circuit
