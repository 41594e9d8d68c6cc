#pragma once

#include <immintrin.h>

#include "circuit/engine/sliding_kernel.hpp"

// Diagonal sliding forms by AVX2 byte shuffles, which fetch many taps with one instruction.

namespace gfsim::circuit::engine {
namespace {

inline __m128i load_half(const void* bytes) {
    return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}

inline __m256i* fill_rows(__m256i* row, const Byte* operand, int chunks) {
    for (const Byte* end = operand + 16 * chunks; operand != end; operand += 16) {
        const __m256i low = _mm256_setr_m128i(load_half(operand), load_half(operand + 1));
        const __m256i high = _mm256_setr_m128i(load_half(operand + 8), load_half(operand + 9));
#pragma GCC unroll 8
        for (int v = 0; v < 8; ++v) {
            *row++ = _mm256_srli_epi64(low, v) | _mm256_slli_epi64(high, 64 - v);
        }
    }
    return row;
}

/// Reads a plan's sums one after the other.
class ShuffledSums {
public:
    explicit ShuffledSums(const ShufflePlan& plan)
        : rows_(plan.rows->bytes), count_(plan.counts), shuffle_(plan.shuffles) {}

    [[gnu::always_inline]] __m256i next() {
        __m256i sum = _mm256_setzero_si256();
        for (const Shuffle* end = shuffle_ + *count_++; shuffle_ != end; ++shuffle_) {
            const auto* row = reinterpret_cast<const __m256i*>(rows_ + shuffle_->row_offset_bytes);
            sum ^=
                _mm256_shuffle_epi8(*row, _mm256_broadcastsi128_si256(load_half(shuffle_->picks)));
        }
        return sum;
    }

private:
    const Byte* rows_;
    const std::uint32_t* count_;
    const Shuffle* shuffle_;
};

/// Product 8j + v of slice s goes to bit 8j + v + s. The shifts by v are done on 16-bit lanes, even
/// and odd j apart; the four halves then lie 0, 1, 1 and 2 bytes up.
inline void add_products(ShuffledSums sums, int chunks, Byte* stream) {
    __m128i last_middle = _mm_setzero_si128();
    __m128i last_top = _mm_setzero_si128();
    for (int chunk = 0; chunk <= chunks; ++chunk, stream += 16) {
        __m256i even = _mm256_setzero_si256();
        __m256i odd = _mm256_setzero_si256();
        if (chunk < chunks) {
#pragma GCC unroll 8
            for (int v = 0; v < 8; ++v) {
                const __m256i trees = sums.next();
                const __m256i products = trees & sums.next();
                even ^= _mm256_slli_epi16(products & _mm256_set1_epi16(0xff), v);
                odd ^= _mm256_slli_epi16(_mm256_srli_epi16(products, 8), v);
            }
        }
        const __m128i middle = _mm256_castsi256_si128(odd) ^ _mm256_extracti128_si256(even, 1);
        const __m128i top = _mm256_extracti128_si256(odd, 1);
        _mm_storeu_si128(reinterpret_cast<__m128i*>(stream),
                         load_half(stream) ^ _mm256_castsi256_si128(even) ^
                             _mm_alignr_epi8(middle, last_middle, 15) ^
                             _mm_alignr_epi8(top, last_top, 14));
        last_middle = middle;
        last_top = top;
    }
}

inline void fill_stream_by_shuffles(const SlidingPlan& plan, const Instruction* in) {
    if (plan.shuffles == nullptr) return fill_stream(plan, in);
    const ShufflePlan network = *plan.shuffles;
    repeat_cyclically(plan.a, in->a);
    repeat_cyclically(plan.b, in->b);
    for (int slice = 0; slice < plan.slices; slice += 16) {
        const int byte = slice >> 3;
        const Limb enable = enables(plan, in, slice, 16);
        const __m256i mask = _mm256_setr_m128i(_mm_set1_epi8(static_cast<char>(enable)),
                                               _mm_set1_epi8(static_cast<char>(enable >> 8)));
        auto* row = reinterpret_cast<__m256i*>(network.rows);
        row = fill_rows(row, reinterpret_cast<const Byte*>(plan.a.copies) + byte, network.a_chunks);
        row = fill_rows(row, reinterpret_cast<const Byte*>(plan.b.copies) + byte, network.b_chunks);
        ShuffledSums sums(network);
        for (int i = 0; i < network.tree_rows; ++i) row[i] = sums.next() & mask;
        add_products(sums, network.product_chunks, reinterpret_cast<Byte*>(plan.stream) + byte);
    }
}

}  // namespace
}  // namespace gfsim::circuit::engine
