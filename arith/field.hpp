#pragma once

#include "base/bits.hpp"

namespace gfsim::arith {

/// GF(2^m) in some basis. Elements are m bits wide, and their sum is XOR.
class Field {
public:
    virtual ~Field() = default;

    virtual int degree() const = 0;
    virtual Bits one() const = 0;
    virtual Bits multiply(const Bits& a, const Bits& b) const = 0;
    virtual Bits square(const Bits& a) const = 0;
    /// a^(2^times), for times >= 0.
    virtual Bits frobenius(const Bits& a, int times) const = 0;
    /// Throws BadInput for zero.
    virtual Bits invert(const Bits& a) const;

    Bits zero() const { return Bits(degree()); }
    /// The exponent is an unsigned integer of any width; 0^0 = 1.
    Bits power(const Bits& base, const Bits& exponent) const;
    Bits square_root(const Bits& a) const { return frobenius(a, degree() - 1); }

protected:
    void require_invertible(const Bits& a) const;
};

/// Throws std::invalid_argument unless `element` is m bits wide.
void require_element(const Bits& element, int m);

}  // namespace gfsim::arith
