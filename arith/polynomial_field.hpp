#pragma once

#include "arith/field.hpp"
#include "arith/polynomial_ring.hpp"

namespace gfsim::arith {

/// GF(2^m) in a polynomial basis: bit i is the coefficient of x^i.
class PolynomialField final : public Field {
public:
    /// Throws BadInput if the modulus is reducible, or its degree out of range.
    explicit PolynomialField(Modulus modulus, Isa isa = active_isa());

    const Modulus& modulus() const { return ring_.modulus(); }
    /// Has the operations on plain words, which need no allocation.
    const PolynomialRing& ring() const { return ring_; }

    int degree() const override { return ring_.degree(); }
    Bits one() const override { return Bits(degree(), 1); }
    Bits multiply(const Bits& a, const Bits& b) const override { return ring_.multiply(a, b); }
    Bits square(const Bits& a) const override { return ring_.square(a); }
    Bits frobenius(const Bits& a, int times) const override { return ring_.square(a, times); }
    Bits invert(const Bits& a) const override;

    /// The same on arrays of words_for(degree()) words. `out` may be `a`, which is not zero.
    void invert(Word* out, const Word* a) const;

    /// a * b * x^(-shift): the product when bit i is the coefficient of x^(i - shift).
    Bits multiply_shifted(const Bits& a, const Bits& b, int shift) const {
        return ring_.multiply_shifted(a, b, shift);
    }

private:
    PolynomialRing ring_;
    const Kernels* kernels_;
    Bits modulus_bits_;
    /// 1 / modulus, modulo x^64.
    Word modulus_inverse_;
};

}  // namespace gfsim::arith
