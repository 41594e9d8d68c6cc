// Nothing here may instantiate a shared inline function: the linker could keep this file's copy,
// which other processors cannot run.
#include <immintrin.h>

#include "arith/kernels/kernels.hpp"

namespace gfsim::arith {
namespace {

__m128i load_word(const Word* from) {
    return _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
}

__m128i load_pair(const Word* from) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}

/// The product of the low halves.
__m128i times(__m128i a, __m128i b) {
    return _mm_clmulepi64_si128(a, b, 0);
}

__m128i upper(__m128i pair) {
    return _mm_srli_si128(pair, 8);
}

void product(Word* out, const Word* a, const Word* b, int n) {
    __m128i sum = _mm_setzero_si128();
    for (int column = 0; column < 2 * n; ++column) {
        const int last = column < n ? column : n - 1;
        int i = column - last;
        for (; i < last; i += 2) {
            const __m128i left = load_pair(a + i);
            const __m128i right = load_pair(b + column - i - 1);
            sum ^=
                _mm_clmulepi64_si128(left, right, 0x10) ^ _mm_clmulepi64_si128(left, right, 0x01);
        }
        if (i == last) sum ^= times(load_word(a + i), load_word(b + column - i));
        out[column] = _mm_cvtsi128_si64(sum);
        sum = upper(sum);
    }
}

void square(Word* out, const Word* a, int n) {
    for (int i = 0; i < n; ++i) {
        const __m128i word = load_word(a + i);
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + 2 * i), times(word, word));
    }
}

void combine(Word* out, const Multiple* terms, int count, int n) {
    __m128i sum = _mm_setzero_si128();
    Word below = 0;
    for (int i = 0; i <= n; ++i) {
        for (int k = 0; i < n && k < count; ++k) {
            sum ^= times(load_word(terms[k].words + i), load_word(&terms[k].factor));
        }
        const Word word = _mm_cvtsi128_si64(sum);
        if (i > 0) out[i - 1] = below >> batch_steps | word << (64 - batch_steps);
        below = word;
        sum = upper(sum);
    }
}

void pick(Word* out, const BitPicks* picks, int n, const Word* source, int stretches) {
    for (int i = 0; i < n; ++i) {
        Word zeros = 0;
        for (int first = 0; first < 64; first += 32) {
            const auto load = [&](const std::uint8_t* bytes) {
                return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + first));
            };
            const __m256i none = _mm256_setzero_si256();
            __m256i found = none;
            __m256i to_go = load(picks[i].stretches);
            for (int stretch = 0; stretch < stretches; ++stretch) {
                const __m256i bytes = _mm256_broadcastsi128_si256(load_pair(source + 2 * stretch));
                found |= _mm256_shuffle_epi8(bytes, load(picks[i].bytes)) &
                         _mm256_cmpeq_epi8(to_go, none);
                to_go = _mm256_add_epi8(to_go, _mm256_set1_epi8(-1));
            }
            const __m256i are_zero = _mm256_cmpeq_epi8(found & load(picks[i].masks), none);
            zeros |= Word{static_cast<std::uint32_t>(_mm256_movemask_epi8(are_zero))} << first;
        }
        out[i] = ~zeros;
    }
}

/// Elements of `fixed_words` words, or of any length if that is 0. With a fixed length the loops
/// unroll and the words stay in registers. Each word has the low half of a register to itself.
template <int fixed_words, int tail_words>
class Folder {
public:
    static void multiply(Word* out, const Word* a, const Word* b, const Folding& folding) {
        const int n = length(folding);
        __m128i words[capacity];
        if constexpr (fixed_words == 0) {
            Word wide[capacity];
            product(wide, a, b, n);
            for (int i = 0; i < 2 * n; ++i) words[i] = load_word(wide + i);
        } else {
            __m128i sum = _mm_setzero_si128();
#pragma GCC unroll 18
            for (int column = 0; column < 2 * n; ++column) {
#pragma GCC unroll 9
                for (int i = 0; i < n; ++i) {
                    const int j = column - i;
                    if (j >= 0 && j < n) sum ^= times(load_word(a + i), load_word(b + j));
                }
                words[column] = sum;
                sum = upper(sum);
            }
        }
        reduce(out, words, folding);
    }

    static void square(Word* out, const Word* a, int count, const Folding& folding) {
        const int n = length(folding);
        for (; count > 0; --count, a = out) {
            __m128i words[capacity];
#pragma GCC unroll 9
            for (int i = 0; i < n; ++i) {
                words[2 * i] = times(load_word(a + i), load_word(a + i));
                words[2 * i + 1] = upper(words[2 * i]);
            }
            reduce(out, words, folding);
        }
    }

private:
    static constexpr int capacity = 2 * (fixed_words == 0 ? Folding::max_words : fixed_words) + 2;

    static int length(const Folding& folding) {
        const int n = fixed_words == 0 ? folding.words : fixed_words;
        if (n < 1) __builtin_unreachable();
        return n;
    }

    /// words += high * tail, where the words from `kept` up start as 0. They may be `high`.
    [[gnu::always_inline]] static void fold(__m128i* words, int kept, const __m128i* high,
                                            int count, const Word* tail) {
        __m128i sum = _mm_setzero_si128();
#pragma GCC unroll 11
        for (int column = 0; column < count + tail_words; ++column) {
#pragma GCC unroll 2
            for (int k = 0; k < tail_words; ++k) {
                const int i = column - k;
                if (i >= 0 && i < count) sum ^= times(high[i], load_word(tail + k));
            }
            words[column] = column < kept ? words[column] ^ sum : sum;
            sum = upper(sum);
        }
    }

    [[gnu::always_inline]] static void reduce(Word* out, __m128i* words, const Folding& folding) {
        const int n = length(folding);
        fold(words, n, words + n, n, folding.aligned_tail);

        const __m128i spare = _mm_cvtsi32_si128(folding.spare_bits);
        const __m128i used = _mm_cvtsi32_si128(64 - folding.spare_bits);
        __m128i excess[tail_words];
#pragma GCC unroll 2
        for (int k = 0; k < tail_words; ++k) {
            excess[k] = _mm_srl_epi64(words[n - 1 + k], used) | _mm_sll_epi64(words[n + k], spare);
        }
        words[n - 1] &= _mm_srl_epi64(_mm_set1_epi64x(-1), spare);
        fold(words, n, excess, tail_words, folding.tail);
#pragma GCC unroll 9
        for (int i = 0; i < n; ++i) _mm_storel_epi64(reinterpret_cast<__m128i*>(out + i), words[i]);
    }
};

/// Nine words hold the largest NIST field.
template <int fixed_words = 9>
FoldingKernels folding_kernels(const Folding& folding) {
    if constexpr (fixed_words > 0) {
        if (folding.words != fixed_words) return folding_kernels<fixed_words - 1>(folding);
    }
    using Short = Folder<fixed_words, 1>;
    using Long = Folder<fixed_words, 2>;
    if (folding.tail_words == 1) return {Short::multiply, Short::square};
    return {Long::multiply, Long::square};
}

}  // namespace

const Kernels avx2_kernels{product, square, combine, pick, folding_kernels<>, 32};

}  // namespace gfsim::arith
