#pragma once

#include "arith/normal_basis.hpp"
#include "circuit/operations.hpp"

// The digit block of the normal-basis multipliers. A slice G gives A·B as the sum over i < m of
// rot(G(rot(A,-i), rot(B,-i)), i), and a digit block is d slices. Term i + m equals term i, so a
// slice that has run past m must be masked; padding the operands with zeros would not do.

namespace gfsim::arch {

/// G = a_0·(β·B), for any m and T. Slice s reads only bit s of A.
circuit::SlidingForm full_size_slice(const arith::NormalBasis& basis);

/// G_l = a_(-l) & P_l(B), for odd m. P_l equals P_(m-l), so half of the XOR trees suffice.
circuit::SlidingForm half_size_slice(const arith::NormalBasis& basis);

/// The smaller of the two that the field allows.
circuit::SlidingForm smallest_slice(const arith::NormalBasis& basis);

/// The same form, with the taps of its trees paired so that d slices have many pairs in common.
circuit::SlidingForm with_shared_pairs(circuit::SlidingForm form, int m, int d);

/// The enables of d slices: `low` for the first `low_count`, and `high` for the others.
circuit::Word slice_enables(circuit::Word low, circuit::Word high, int low_count, int d);

/// Massey and Omura's output block O, with the inputs a and b and their rotating registers.
/// In clock t it gives the d bits of A·B from bit (t - 1)·d up.
circuit::Word serial_product(circuit::Builder& builder, const arith::NormalBasis& basis, int d);

}  // namespace gfsim::arch
