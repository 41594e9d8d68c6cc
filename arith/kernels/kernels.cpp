#include "arith/kernels/kernels.hpp"

#include <algorithm>
#include <array>

namespace gfsim::arith {
namespace {

__extension__ using DoubleWord = unsigned __int128;

void product(Word* out, const Word* a, const Word* b, int n) {
    std::fill_n(out, 2 * n, 0);
    for (int i = 0; i < n; ++i) {
        std::array<DoubleWord, 16> multiples{0, a[i]};
        for (int k = 2; k < 16; k += 2) {
            multiples[k] = multiples[k / 2] << 1;
            multiples[k + 1] = multiples[k] ^ a[i];
        }
        for (int j = 0; j < n; ++j) {
            DoubleWord sum = 0;
#pragma GCC unroll 16
            for (int at = 60; at >= 0; at -= 4) sum = (sum << 4) ^ multiples[b[j] >> at & 15];
            out[i + j] ^= static_cast<Word>(sum);
            out[i + j + 1] ^= static_cast<Word>(sum >> 64);
        }
    }
}

/// Moves bit i to bit 2i.
Word spread(std::uint32_t half) {
    Word word = half;
    word = (word | word << 16) & 0x0000ffff0000ffff;
    word = (word | word << 8) & 0x00ff00ff00ff00ff;
    word = (word | word << 4) & 0x0f0f0f0f0f0f0f0f;
    word = (word | word << 2) & 0x3333333333333333;
    return (word | word << 1) & 0x5555555555555555;
}

void square(Word* out, const Word* a, int n) {
    for (int i = 0; i < n; ++i) {
        out[2 * i] = spread(static_cast<std::uint32_t>(a[i]));
        out[2 * i + 1] = spread(static_cast<std::uint32_t>(a[i] >> 32));
    }
}

}  // namespace

const Kernels portable_kernels{product, square, 4};

const Kernels& kernels_for([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
    if (isa != Isa::portable) return avx2_kernels;
#endif
    return portable_kernels;
}

}  // namespace gfsim::arith
