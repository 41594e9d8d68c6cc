#pragma once

#include <bit>
#include <cstdint>

namespace gfsim {

template <typename Integer>
constexpr Integer ceil_div(Integer dividend, Integer divisor) {
    return (dividend + divisor - 1) / divisor;
}

/// The residue in [0, modulus), for negative values too.
constexpr int wrap(std::int64_t value, int modulus) {
    const int residue = static_cast<int>(value % modulus);
    return residue < 0 ? residue + modulus : residue;
}

/// The least n with 2^n >= value.
constexpr int ceil_log2(std::uint64_t value) {
    return value <= 1 ? 0 : static_cast<int>(std::bit_width(value - 1));
}

/// The least r >= 1 with r^degree >= value.
constexpr int ceil_root(int value, int degree) {
    for (int root = 1;; ++root) {
        std::int64_t power = 1;
        for (int i = 0; i < degree; ++i) power *= root;
        if (power >= value) return root;
    }
}

}  // namespace gfsim
