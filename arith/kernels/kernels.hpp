#pragma once

#include <cstdint>

#include "base/isa.hpp"

namespace gfsim::arith {

using Word = std::uint64_t;

/// The inner loops of polynomial arithmetic, for one instruction-set level. Polynomials are arrays
/// of n words, lowest first; a result has 2n words and must not overlap an operand.
struct Kernels {
    /// The schoolbook product.
    void (*product)(Word* out, const Word* a, const Word* b, int n);
    void (*square)(Word* out, const Word* a, int n);
    /// The length above which Karatsuba's method beats `product`.
    int karatsuba_words;
};

const Kernels& kernels_for(Isa isa);

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;

}  // namespace gfsim::arith
