#include "arith/polynomial.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace gfsim::arith {
namespace {

void add_words(Word* sum, const Word* term, int n) {
    for (int i = 0; i < n; ++i) sum[i] ^= term[i];
}

/// The degree of a polynomial that has no term above x^bound; -1 for zero.
int degree_within(std::span<const Word> value, int bound) {
    for (int i = bound / 64; i >= 0; --i) {
        if (value[i] != 0) return 64 * i + 63 - std::countl_zero(value[i]);
    }
    return -1;
}

void karatsuba(const Kernels& kernels, Word* out, const Word* a, const Word* b, int n,
               Word* scratch) {
    if (n <= kernels.karatsuba_words) {
        kernels.product(out, a, b, n);
        return;
    }
    const int high = n / 2;
    const int low = n - high;
    Word* a_sum = scratch;
    Word* b_sum = scratch + low;
    Word* middle = scratch + 2 * low;
    std::copy_n(a, low, a_sum);
    std::copy_n(b, low, b_sum);
    add_words(a_sum, a + low, high);
    add_words(b_sum, b + low, high);
    karatsuba(kernels, middle, a_sum, b_sum, low, scratch + 4 * low);
    karatsuba(kernels, out, a, b, low, scratch + 4 * low);
    karatsuba(kernels, out + 2 * low, a + low, b + low, high, scratch + 4 * low);
    add_words(middle, out, 2 * low);
    add_words(middle, out + 2 * low, 2 * high);
    add_words(out + low, middle, 2 * low);
}

}  // namespace

void add_shifted_up(std::span<Word> sum, std::span<const Word> term, int shift) {
    const std::size_t offset = shift / 64;
    if (offset >= sum.size()) return;
    const std::size_t count = std::min(term.size(), sum.size() - offset);
    const int bits = shift % 64;
    Word carry = 0;
    for (std::size_t i = 0; i < count; ++i) {
        sum[offset + i] ^= term[i] << bits | carry;
        carry = term[i] >> 1 >> (63 - bits);
    }
    if (offset + count < sum.size()) sum[offset + count] ^= carry;
}

void copy_shifted_down(std::span<Word> out, std::span<const Word> value, int shift) {
    const std::size_t offset = shift / 64;
    const int bits = shift % 64;
    const auto word = [&](std::size_t i) { return i < value.size() ? value[i] : 0; };
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = word(offset + i) >> bits | word(offset + i + 1) << 1 << (63 - bits);
    }
}

void keep_low_bits(std::span<Word> value, int width) {
    const std::size_t partial = width / 64;
    if (partial >= value.size()) return;
    value[partial] &= (Word{1} << (width % 64)) - 1;
    std::fill(value.begin() + partial + 1, value.end(), 0);
}

void multiply_polynomials(const Kernels& kernels, Word* out, const Word* a, const Word* b, int n) {
    // Each level takes four halves, rounded up, and there are fewer than 32 levels.
    std::vector<Word> scratch(n > kernels.karatsuba_words ? 4 * (n + 32) : 0);
    karatsuba(kernels, out, a, b, n, scratch.data());
}

Bits divide_polynomial(Bits& value, const Bits& divisor) {
    const int divisor_degree = divisor.bit_length() - 1;
    const auto divisor_words = divisor.words().first(divisor_degree / 64 + 1);
    int degree = value.bit_length() - 1;
    Bits quotient(std::max(0, degree - divisor_degree + 1));
    while (degree >= divisor_degree) {
        quotient.flip(degree - divisor_degree);
        add_shifted_up(value.mutable_words(), divisor_words, degree - divisor_degree);
        degree = degree_within(value.words(), degree);
    }
    return quotient;
}

bool are_coprime(Bits a, Bits b) {
    std::span<Word> u = a.mutable_words();
    std::span<Word> v = b.mutable_words();
    int u_degree = a.bit_length() - 1;
    int v_degree = b.bit_length() - 1;
    while (u_degree > 0 && v_degree > 0) {
        if (u_degree < v_degree) {
            std::swap(u, v);
            std::swap(u_degree, v_degree);
        }
        add_shifted_up(u, v.first(v_degree / 64 + 1), u_degree - v_degree);
        u_degree = degree_within(u, u_degree);
    }
    return u_degree == 0 || v_degree == 0;
}

}  // namespace gfsim::arith
