#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arith/curve.hpp"
#include "arith/modulus.hpp"

namespace gfsim::arith {

/// A curve y^2 + xy = x^3 + ax^2 + b of FIPS 186, in the standard's polynomial basis.
struct NamedCurve {
    std::string name;
    Modulus modulus;
    Bits a;
    Bits b;
    Point generator;
    /// Of the generator; m bits wide.
    Bits order;

    Curve curve() const;
};

/// K-163, B-163, K-233 and so on to B-571.
const std::vector<NamedCurve>& named_curves();

/// Ignores case and the hyphen. Throws BadInput for an unknown name.
const NamedCurve& named_curve(std::string_view name);

}  // namespace gfsim::arith
