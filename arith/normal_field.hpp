#pragma once

#include <cstdint>
#include <vector>

#include "arith/field.hpp"
#include "arith/kernels/kernels.hpp"

namespace gfsim::arith {

/// GF(2^m) in a Gaussian normal basis: bit i is the coordinate of beta^(2^i).
///
/// Elements are multiplied as sums of Gauss periods in GF(2)[x] / (x^p - 1), with p = mT + 1. That
/// shares nothing with the multiplication matrix, from which the hardware is wired.
class NormalField final : public Field {
public:
    /// Throws as require_normal_basis does.
    NormalField(int m, int type, Isa isa = active_isa());

    int type() const { return type_; }

    int degree() const override { return m_; }
    Bits one() const override { return Bits::ones(m_); }
    Bits multiply(const Bits& a, const Bits& b) const override;
    Bits square(const Bits& a) const override { return frobenius(a, 1); }
    Bits frobenius(const Bits& a, int times) const override;

private:
    struct Terms {
        std::vector<BitPicks> picks;
        int stretches = 0;
    };

    void expand(Word* polynomial, const Bits& element) const;

    int m_;
    int type_;
    const Kernels* kernels_;
    /// For each power of x, the period that it is a term of.
    std::vector<BitPicks> periods_of_terms_;
    /// For each period its lowest term, by the max_picked_bits among which that lies.
    std::vector<Terms> first_terms_;
};

}  // namespace gfsim::arith
