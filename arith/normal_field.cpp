#include "arith/normal_field.hpp"

#include <algorithm>
#include <array>

#include "arith/modulus.hpp"
#include "arith/normal_basis.hpp"
#include "arith/polynomial.hpp"

namespace gfsim::arith {

NormalField::NormalField(int m, int type, Isa isa)
    : m_(m), type_(type), kernels_(&kernels_for(isa)) {
    require_normal_basis(m, type);
    const int p = m * type + 1;
    periods_of_terms_.resize(words_for(p));
    term_of_period_.resize(m);
    const std::vector<int> cosets = coset_indices(m, type);
    for (int term = 1; term < p; ++term) {
        const int period = cosets[term];
        BitPicks& picks = periods_of_terms_[term / 64];
        picks.stretches[term % 64] = period / stretch_bits;
        picks.bytes[term % 64] = period % stretch_bits / 8;
        picks.masks[term % 64] = 1U << (period % 8);
        term_of_period_[period] = term;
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
    const Word constant = -(cyclic[0] & 1);
    Bits result(m_);
    for (int first = 0; first < m_; first += 64) {
        Word word = 0;
        for (int i = std::min(m_, first + 64) - 1; i >= first; --i) {
            const unsigned term = term_of_period_[i];
            word = 2 * word + (cyclic[term / 64] >> (term % 64) & 1);
        }
        result.mutable_words()[first / 64] = word ^ constant;
    }
    keep_low_bits(result.mutable_words(), m_);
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
    std::array<Word, words_for(max_degree) + 1> padded;
    *std::ranges::copy(element.words(), padded.begin()).out = 0;
    kernels_->pick(polynomial, periods_of_terms_.data(), static_cast<int>(periods_of_terms_.size()),
                   padded.data(), (m_ - 1) / stretch_bits + 1);
}

}  // namespace gfsim::arith
