#include "arith/field.hpp"

#include <fmt/core.h>

#include <bit>
#include <stdexcept>

#include "base/errors.hpp"

namespace gfsim::arith {

Bits Field::invert(const Bits& a) const {
    require_invertible(a);
    // Itoh and Tsujii: `chain` is a^(2^ones - 1), and the inverse is its square at ones = m - 1.
    const auto target = static_cast<unsigned>(degree() - 1);
    Bits chain = a;
    int ones = 1;
    for (int bit = static_cast<int>(std::bit_width(target)) - 2; bit >= 0; --bit) {
        chain = multiply(frobenius(chain, ones), chain);
        ones *= 2;
        if ((target >> bit & 1) != 0) {
            chain = multiply(square(chain), a);
            ++ones;
        }
    }
    return square(chain);
}

void Field::require_invertible(const Bits& a) const {
    require_element(a, degree());
    if (a.is_zero()) throw BadInput("0 has no inverse");
}

Bits Field::power(const Bits& base, const Bits& exponent) const {
    Bits result = one();
    for (int i = exponent.bit_length() - 1; i >= 0; --i) {
        result = square(result);
        if (exponent[i]) result = multiply(result, base);
    }
    return result;
}

void require_element(const Bits& element, int m) {
    if (element.width() != m) {
        throw std::invalid_argument(
            fmt::format("an element of GF(2^{}) is {} bits wide", m, element.width()));
    }
}

}  // namespace gfsim::arith
