#pragma once

#include "arith/curve.hpp"
#include "arith/quartic_extension.hpp"

namespace gfsim::arith {

/// The reduced Tate pairing on y^2 + y = x^3 + x + b over GF(q), for q = 2^m and odd m:
/// f_(N,P)(psi(Q))^((q^4 - 1) / N), with N the order of the curve and
/// psi(x, y) = (x + s^2, y + sx + t).
///
/// It follows the definition, with Miller's loop over the bits of N and a plain final power, and so
/// shares no shortcut with the accelerator that it checks.
class TatePairing {
public:
    /// Throws Infeasible if m is even.
    TatePairing(const std::shared_ptr<const Field>& field, bool b);

    const Curve& curve() const { return curve_; }
    const QuarticExtension& extension() const { return extension_; }
    /// N, the number of points.
    const Bits& order() const { return order_; }

    /// Throws BadInput if a point is off the curve.
    Quartic pair(const Point& p, const Point& q) const;

private:
    /// The line through two points, at psi(q).
    Quartic line(const Point& first, const Point& second, const Point& q) const;

    Curve curve_;
    QuarticExtension extension_;
    Bits order_;
    Bits final_exponent_;
};

}  // namespace gfsim::arith
