#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arith/curve.hpp"
#include "arith/modulus.hpp"

namespace gfsim::arith {

/// A curve y^2 + xy = x^3 + ax^2 + b of a standard, in the standard's polynomial basis.
struct NamedCurve {
    std::string name;
    /// SEC 2's name for a curve of FIPS 186, or empty.
    std::string alias;
    Modulus modulus;
    Bits a;
    Bits b;
    Point generator;
    /// Of the generator; m bits wide.
    Bits order;

    Curve curve() const;
};

/// The binary curves of FIPS 186 (K-163 to B-571), SEC 2 (sect113r1) and X9.62 (c2pnb163v1).
const std::vector<NamedCurve>& named_curves();

/// Those, and their aliases.
std::vector<std::string> curve_names();

/// Ignores case and the hyphen. Throws BadInput for an unknown name.
const NamedCurve& named_curve(std::string_view name);

}  // namespace gfsim::arith
