#include "arith/normal_field.hpp"

#include <array>

#include "arith/modulus.hpp"
#include "arith/normal_basis.hpp"
#include "arith/polynomial.hpp"

namespace gfsim::arith {

NormalField::NormalField(int m, int type, Isa isa)
    : m_(m), type_(type), kernels_(&kernels_for(isa)) {
    require_normal_basis(m, type);
    const int p = m * type + 1;
    period_of_term_.assign(64 * words_for(p), static_cast<std::uint16_t>(m));
    term_of_period_.resize(m);
    const std::vector<int> cosets = coset_indices(m, type);
    for (int term = 1; term < p; ++term) {
        period_of_term_[term] = static_cast<std::uint16_t>(cosets[term]);
        term_of_period_[cosets[term]] = term;
    }
}

Bits NormalField::multiply(const Bits& a, const Bits& b) const {
    const int p = m_ * type_ + 1;
    const int n = words_for(p);
    std::vector<Word> space(4 * n);
    const std::span<Word> product = std::span(space).last(2 * n);
    expand(space.data(), a);
    expand(space.data() + n, b);
    multiply_polynomials(*kernels_, product.data(), space.data(), space.data() + n, n);

    const std::span<Word> cyclic = std::span(space).first(n);
    copy_shifted_down(cyclic, product, p);
    add_shifted_up(cyclic, product, 0);
    // The constant term stands for x + x^2 + ... + x^(p-1), the sum of all the periods.
    const Word constant = cyclic[0] & 1;
    Bits result(m_);
    for (int i = 0; i < m_; ++i) {
        const unsigned term = term_of_period_[i];
        result.mutable_words()[i / 64] |= ((cyclic[term / 64] >> (term % 64) & 1) ^ constant)
                                          << (i % 64);
    }
    return result;
}

Bits NormalField::frobenius(const Bits& a, int times) const {
    require_element(a, m_);
    const int shift = times % m_;
    Bits result(m_);
    copy_shifted_down(result.mutable_words(), a.words(), m_ - shift);
    add_shifted_up(result.mutable_words(), a.words(), shift);
    keep_low_bits(result.mutable_words(), m_);
    return result;
}

void NormalField::expand(Word* polynomial, const Bits& element) const {
    require_element(element, m_);
    std::array<std::uint8_t, max_degree + 1> coordinates;
    const Word* words = element.words().data();
    for (unsigned i = 0, m = m_; i < m; ++i) coordinates[i] = words[i / 64] >> (i % 64) & 1;
    coordinates[m_] = 0;
    for (std::size_t first = 0; first < period_of_term_.size(); first += 64) {
        Word word = 0;
#pragma GCC unroll 64
        for (int bit = 63; bit >= 0; --bit) {
            word = 2 * word + coordinates[period_of_term_[first + bit]];
        }
        polynomial[first / 64] = word;
    }
}

}  // namespace gfsim::arith
