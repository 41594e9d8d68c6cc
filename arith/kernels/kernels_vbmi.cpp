// Nothing here may instantiate a shared inline function: the linker could keep this file's copy,
// which other processors cannot run.
#include <immintrin.h>

#include "arith/kernels/kernels.hpp"

namespace gfsim::arith {
namespace {

constexpr int vector_words = 8;

/// Of the words from `first` on, those that are among the n of a polynomial.
__mmask8 within(int first, int n) {
    const unsigned from_first = first < 0 ? 0xffU << -first : 0xffU;
    return from_first & (first + vector_words > n ? 0xffU >> (first + vector_words - n) : 0xffU);
}

__m512i load_words(const Word* words, int first, int n) {
    return _mm512_maskz_loadu_epi64(within(first, n), words + first);
}

void product(Word* out, const Word* a, const Word* b, int n) {
    __m512i odd_below = _mm512_setzero_si512();
    for (int column = 0; column < 2 * n; column += vector_words) {
        // The products that begin in an even column, and in an odd one.
        __m512i even = _mm512_setzero_si512();
        __m512i odd = even;
        for (int j = column < n ? 0 : column - n + 1; j < n && j < column + vector_words; ++j) {
            const __m512i left = load_words(a, column - j, n);
            const __m512i right = _mm512_set1_epi64(static_cast<long long>(b[j]));
            even ^= _mm512_clmulepi64_epi128(left, right, 0x00);
            odd ^= _mm512_clmulepi64_epi128(left, right, 0x01);
        }
        even ^= _mm512_maskz_alignr_epi64(0xff, odd, odd_below, vector_words - 1);
        _mm512_mask_storeu_epi64(out + column, within(column, 2 * n), even);
        odd_below = odd;
    }
}

void pick(Word* out, const BitPicks* picks, int n, const Word* source, int stretches) {
    constexpr int stretch_words = stretch_bits / 64;
    for (int i = 0; i < n; ++i) {
        const __m512i wanted = _mm512_loadu_si512(picks[i].stretches);
        // A vector holds four stretches of 16 bytes.
        const __m512i bytes =
            _mm512_slli_epi16(wanted & _mm512_set1_epi8(3), 4) | _mm512_loadu_si512(picks[i].bytes);
        __m512i found = _mm512_setzero_si512();
        for (int first = 0; first < stretches; first += 4) {
            found = _mm512_mask_permutexvar_epi8(
                found, _mm512_cmpge_epu8_mask(wanted, _mm512_set1_epi8(static_cast<char>(first))),
                bytes, load_words(source, stretch_words * first, stretch_words * stretches));
        }
        out[i] = _mm512_test_epi8_mask(found, _mm512_loadu_si512(picks[i].masks));
    }
}

}  // namespace

Kernels vbmi_kernels() {
    Kernels kernels = avx2_kernels;
    kernels.product = product;
    kernels.pick = pick;
    kernels.karatsuba_words = 96;
    return kernels;
}

}  // namespace gfsim::arith
