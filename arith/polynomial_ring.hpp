#pragma once

#include <span>
#include <vector>

#include "arith/kernels/kernels.hpp"
#include "arith/modulus.hpp"
#include "base/bits.hpp"

namespace gfsim::arith {

/// GF(2)[x] modulo a polynomial of any degree, irreducible or not.
class PolynomialRing {
public:
    explicit PolynomialRing(Modulus modulus, Isa isa = active_isa());

    const Modulus& modulus() const { return modulus_; }
    int degree() const { return modulus_.degree(); }

    Bits multiply(const Bits& a, const Bits& b) const;
    /// a^(2^times)
    Bits square(const Bits& a, int times = 1) const;
    /// a * b * x^(-shift): the product when bit i is the coefficient of x^(i - shift).
    Bits multiply_shifted(const Bits& a, const Bits& b, int shift) const;

    /// The same on arrays of words_for(degree()) words. `out` may be an operand.
    void multiply(Word* out, const Word* a, const Word* b) const {
        if (fused_.multiply == nullptr) return multiply_then_reduce(out, a, b);
        fused_.multiply(out, a, b, folding_);
    }
    void square(Word* out, const Word* a, int times = 1) const;

private:
    void multiply_then_reduce(Word* out, const Word* a, const Word* b) const;
    /// `product` has twice an element's words, and is followed by three times as many to work in.
    void reduce(Word* out, Word* product) const;
    void reduce_by_folding(std::span<Word> product, Word* scratch) const;
    void reduce_by_barrett(std::span<Word> product, Word* scratch) const;

    Modulus modulus_;
    const Kernels* kernels_;
    int words_;
    /// The modulus, and floor(x^2m / modulus), without their leading terms. The second is empty
    /// when the modulus is sparse enough to be folded in term by term.
    Bits tail_;
    Bits reciprocal_;
    /// Null unless the modulus suits them and the processor has them.
    FoldingKernels fused_{};
    Folding folding_{};
};

}  // namespace gfsim::arith
