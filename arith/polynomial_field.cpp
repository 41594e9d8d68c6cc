#include "arith/polynomial_field.hpp"

#include <utility>

namespace gfsim::arith {
namespace {

Modulus checked(Modulus modulus) {
    require_degree(modulus.exponents.empty() ? 0 : modulus.degree());
    require_irreducible(modulus);
    return modulus;
}

}  // namespace

PolynomialField::PolynomialField(Modulus modulus, Isa isa)
    : ring_(checked(std::move(modulus)), isa) {}

}  // namespace gfsim::arith
