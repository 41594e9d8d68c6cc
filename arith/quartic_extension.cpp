#include "arith/quartic_extension.hpp"

namespace gfsim::arith {
namespace {

/// Bit k of entry [i][j] is coordinate k of the product of basis elements i and j, in the order
/// 1, s, t, st.
constexpr std::array<std::array<int, 4>, 4> basis_products{{
    {0b0001, 0b0010, 0b0100, 0b1000},
    {0b0010, 0b0011, 0b1000, 0b1100},
    {0b0100, 0b1000, 0b0110, 0b1011},
    {0b1000, 0b1100, 0b1011, 0b1101},
}};

}  // namespace

Quartic QuarticExtension::one() const {
    return {base_->one(), base_->zero(), base_->zero(), base_->zero()};
}

Quartic QuarticExtension::multiply(const Quartic& a, const Quartic& b) const {
    Quartic product;
    product.fill(base_->zero());
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
            // In a square the cross terms cancel in pairs.
            if (&a == &b && i != j) continue;
            const Bits term = base_->multiply(a[i], b[j]);
            for (int k = 0; k < 4; ++k) {
                if ((basis_products[i][j] >> k & 1) != 0) product[k] ^= term;
            }
        }
    }
    return product;
}

Quartic QuarticExtension::multiply_sparse(const Quartic& c, const Bits& w, const Bits& z,
                                          bool e) const {
    return multiply(c, {w, z, e ? base_->one() : base_->zero(), base_->zero()});
}

Quartic QuarticExtension::power(const Quartic& base, const Bits& exponent) const {
    Quartic result = one();
    for (int i = exponent.bit_length() - 1; i >= 0; --i) {
        result = multiply(result, result);
        if (exponent[i]) result = multiply(result, base);
    }
    return result;
}

}  // namespace gfsim::arith
