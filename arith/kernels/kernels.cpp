#include "arith/kernels/kernels.hpp"

#include <algorithm>
#include <array>

namespace gfsim::arith {
namespace {

__extension__ using DoubleWord = unsigned __int128;

/// Multiplies words by a fixed one, four bits at a time.
class WordMultiplier {
public:
    explicit WordMultiplier(Word factor) {
        multiples_[0] = 0;
        multiples_[1] = factor;
        for (int k = 2; k < 16; k += 2) {
            multiples_[k] = multiples_[k / 2] << 1;
            multiples_[k + 1] = multiples_[k] ^ factor;
        }
    }

    DoubleWord operator()(Word word) const {
        DoubleWord sum = 0;
#pragma GCC unroll 16
        for (int at = 60; at >= 0; at -= 4) sum = (sum << 4) ^ multiples_[word >> at & 15];
        return sum;
    }

private:
    std::array<DoubleWord, 16> multiples_;
};

void product(Word* out, const Word* a, const Word* b, int n) {
    std::fill_n(out, 2 * n, 0);
    for (int i = 0; i < n; ++i) {
        const WordMultiplier times(a[i]);
        for (int j = 0; j < n; ++j) {
            const DoubleWord term = times(b[j]);
            out[i + j] ^= static_cast<Word>(term);
            out[i + j + 1] ^= static_cast<Word>(term >> 64);
        }
    }
}

void combine(Word* out, const Multiple* terms, int count, int n) {
    std::fill_n(out, n, 0);
    for (int k = 0; k < count; ++k) {
        const WordMultiplier times(terms[k].factor);
        for (int i = 0; i < n; ++i) {
            const DoubleWord term = times(terms[k].words[i]) << (64 - batch_steps);
            if (i > 0) out[i - 1] ^= static_cast<Word>(term);
            out[i] ^= static_cast<Word>(term >> 64);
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

void pick_singly(Word* out, const BitPicks* picks, int n, const Word* source, int /*stretches*/) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(source);
    for (int i = 0; i < n; ++i) {
        Word word = 0;
        for (int bit = 63; bit >= 0; --bit) {
            const int byte = picks[i].stretches[bit] * (stretch_bits / 8) + picks[i].bytes[bit];
            word = 2 * word + ((bytes[byte] & picks[i].masks[bit]) != 0 ? 1 : 0);
        }
        out[i] = word;
    }
}

}  // namespace

const Kernels portable_kernels{product, square, combine, pick_singly, nullptr, 4};

const Kernels& kernels_for([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
    if (isa == Isa::vbmi) {
        static const Kernels widest = vbmi_kernels();
        return widest;
    }
    if (isa != Isa::portable) return avx2_kernels;
#endif
    return portable_kernels;
}

}  // namespace gfsim::arith
