#pragma once

#include "circuit/builder.hpp"

namespace gfsim::arch {

/// With P_0 and P_1 the products of the halves, M that of their sums, and y = x^(n/2):
enum class KaratsubaVariant {
    plain,     ///< P_0 + y·(M + P_0 + P_1) + y²·P_1
    refined,   ///< (1 + y)·(P_0 + y·P_1) + y·M
    even_odd,  ///< as plain, but the halves are polynomials in x², and y = x
};

/// The unreduced product of two words of one width. An odd size is padded by one at each level,
/// and sizes up to the cut-off are multiplied by the schoolbook method.
circuit::Word karatsuba_product(circuit::Word a, circuit::Word b, KaratsubaVariant variant,
                                int cutoff);

}  // namespace gfsim::arch
