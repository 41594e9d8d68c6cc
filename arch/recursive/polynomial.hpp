// Polynomials whose coefficients are nets, so that a rule reads as its equation.
#pragma once

#include <vector>

#include "circuit/gates/gate_builder.hpp"

namespace gfsim::arch::recursive {

/// A fixed polynomial, by its exponents.
struct Constant {
    std::vector<int> exponents;
};

inline Constant t(int exponent) {
    return {{exponent}};
}
Constant operator+(Constant a, const Constant& b);

/// One or more planes of coefficients, each of which a sum or a shift treats alike. A product has
/// one plane. The operands of a product go together, as two. Over GF(4) there are twice as many,
/// those of ω last. Shifts are free, and a missing coefficient costs no gate.
struct Polynomial {
    using Plane = std::vector<circuit::Net>;

    circuit::GateBuilder* gates = nullptr;
    std::vector<Plane> planes;

    int size() const { return static_cast<int>(planes.front().size()); }
    /// Plane after plane.
    Plane nets() const;
    /// So many coefficients from `first` up, or as many as there are.
    Polynomial part(int first, int count) const;
    /// The i-th block of h coefficients.
    Polynomial block(int i, int h) const { return part(i * h, h); }
    /// The coefficients first, first + 2, ...
    Polynomial every_other(int first) const;
    /// With t² for t.
    Polynomial spread() const;
    /// Over GF(4): p, if this is p + ω·q and `index` is 0; or q.
    Polynomial component(int index) const;
};

Polynomial operator+(Polynomial a, const Polynomial& b);
Polynomial operator*(const Constant& factor, const Polynomial& p);
/// p + ω·q
Polynomial over_gf4(const Polynomial& p, const Polynomial& q);

/// The product of the two planes of `operands`, by one XOR tree for each coefficient.
Polynomial schoolbook(const Polynomial& operands);

}  // namespace gfsim::arch::recursive
