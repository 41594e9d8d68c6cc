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
        if (i == last) sum ^= _mm_clmulepi64_si128(load_word(a + i), load_word(b + column - i), 0);
        out[column] = _mm_cvtsi128_si64(sum);
        sum = _mm_srli_si128(sum, 8);
    }
}

void square(Word* out, const Word* a, int n) {
    for (int i = 0; i < n; ++i) {
        const __m128i word = load_word(a + i);
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + 2 * i),
                         _mm_clmulepi64_si128(word, word, 0));
    }
}

}  // namespace

const Kernels avx2_kernels{product, square, 32};

}  // namespace gfsim::arith
