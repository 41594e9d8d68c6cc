#pragma once

#include "circuit/builder.hpp"

namespace gfsim::arch::recursive {

/// Sharing looks at every pair of the divisor's terms.
constexpr std::size_t max_shared_terms = 5;

/// circuit::remainder, with the sums of two quotient bits that several bits need built once. That
/// takes a pentanomial from 4m gates to 3.5m if three exponents are evenly spaced, or to 3m if its
/// low part has the factors (1 + t^a)(1 + t^b).
circuit::Word shared_remainder(circuit::Word x, const circuit::Divisor& divisor);

}  // namespace gfsim::arch::recursive
