#pragma once

#include <vector>

#include "arith/curve.hpp"
#include "arith/modulus.hpp"

namespace gfsim::arith {

/// The isomorphism between a polynomial basis and a Gaussian normal basis of one field.
///
/// There are m of them, which differ by a rotation of the normal coordinates. This one takes beta
/// to the root of its minimal polynomial that is least as an integer.
class BasisConversion {
public:
    /// Throws as the two fields' constructors do. Takes about 2 m^2 field multiplications.
    BasisConversion(const Modulus& modulus, int type);

    Bits to_normal(const Bits& polynomial) const;
    Bits to_polynomial(const Bits& normal) const;
    Point to_normal(const Point& point) const;
    Point to_polynomial(const Point& point) const;

private:
    /// The image of each element of one basis in the other.
    std::vector<Bits> polynomial_images_;
    std::vector<Bits> normal_images_;
};

}  // namespace gfsim::arith
