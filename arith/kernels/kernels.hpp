#pragma once

#include <cstdint>

#include "base/isa.hpp"

namespace gfsim::arith {

using Word = std::uint64_t;

/// A modulus x^m + tail whose tail is so short that two multiplications by it reduce a product:
/// one for the words above an element's, and one for the bits that then remain above x^m.
struct Folding {
    static constexpr int max_words = 64;
    static constexpr int max_tail_words = 2;

    int words;
    /// 64 * words - m
    int spare_bits;
    /// The length of `aligned_tail`, which is tail * x^spare_bits.
    int tail_words;
    Word tail[max_tail_words];
    Word aligned_tail[max_tail_words];
};

/// Products with their reduction. `out` may be an operand.
struct FoldingKernels {
    void (*multiply)(Word* out, const Word* a, const Word* b, const Folding& folding);
    void (*square)(Word* out, const Word* a, int times, const Folding& folding);
};

/// A polynomial times a polynomial of one word.
struct Multiple {
    const Word* words;
    Word factor;
};

constexpr int stretch_bits = 128;
constexpr int max_picked_bits = 256 * stretch_bits;

/// Where 64 bits are taken from: each from one byte of a stretch.
struct BitPicks {
    std::uint8_t stretches[64];
    std::uint8_t bytes[64];
    /// A single one, or none for a bit that is zero.
    std::uint8_t masks[64];
};

/// The number of steps of an inversion whose combined effect has coefficients of one word.
constexpr int batch_steps = 63;

/// The inner loops of polynomial arithmetic, for one instruction-set level. Polynomials are arrays
/// of n words, lowest first; a result has 2n words and must not overlap an operand.
struct Kernels {
    /// The schoolbook product.
    void (*product)(Word* out, const Word* a, const Word* b, int n);
    void (*square)(Word* out, const Word* a, int n);
    /// The n words of the sum of `count` multiples, divided by x^batch_steps.
    void (*combine)(Word* out, const Multiple* terms, int count, int n);
    /// n words, from the bits of so many stretches.
    void (*pick)(Word* out, const BitPicks* picks, int n, const Word* source, int stretches);
    /// Null at a level where shifts reduce faster than multiplications.
    FoldingKernels (*folding_kernels)(const Folding& folding);
    /// The length above which Karatsuba's method beats `product`.
    int karatsuba_words;
};

const Kernels& kernels_for(Isa isa);

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;
Kernels vbmi_kernels();

}  // namespace gfsim::arith
