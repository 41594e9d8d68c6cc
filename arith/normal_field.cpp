#include "arith/normal_field.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <array>

#include "arith/modulus.hpp"
#include "arith/normal_basis.hpp"
#include "arith/polynomial.hpp"

namespace gfsim::arith {

namespace {

void set_pick(std::vector<BitPicks>& all, int bit, int source) {
    BitPicks& picks = all[bit / 64];
    picks.stretches[bit % 64] = source / stretch_bits;
    picks.bytes[bit % 64] = source % stretch_bits / 8;
    picks.masks[bit % 64] = 1U << (source % 8);
}

}  // namespace

NormalField::NormalField(int m, int type, Isa isa)
    : m_(m), type_(type), kernels_(&kernels_for(isa)) {
    require_normal_basis(m, type);
    const int p = m * type + 1;
    periods_of_terms_.resize(words_for(p));
    const std::vector<int> cosets = coset_indices(m, type);
    Bits has_term(m);
    for (int term = 1; term < p; ++term) {
        const int period = cosets[term];
        set_pick(periods_of_terms_, term, period);
        if (has_term[period]) continue;
        has_term.flip(period);
        first_terms_.resize(term / max_picked_bits + 1, {std::vector<BitPicks>(words_for(m))});
        set_pick(first_terms_.back().picks, period, term % max_picked_bits);
        first_terms_.back().stretches = term % max_picked_bits / stretch_bits + 1;
    }
}

Bits NormalField::multiply(const Bits& a, const Bits& b) const {
    constexpr int usual_words = 128;
    const int p = m_ * type_ + 1;
    const int n = words_for(p);
    boost::container::small_vector<Word, usual_words> space(4 * n, boost::container::default_init);
    const std::span product(space.data() + 2 * n, 2 * n);
    expand(space.data(), a);
    expand(space.data() + n, b);
    multiply_polynomials(*kernels_, product.data(), space.data(), space.data() + n, n);

    const std::span cyclic(space.data(), n);
    copy_shifted_down(cyclic, product, p);
    add_shifted_up(cyclic, product, 0);

    // The constant term stands for x + x^2 + ... + x^(p-1), the sum of all the periods.
    Bits result(m_);
    const std::span sum = result.mutable_words();
    std::ranges::fill(sum, -(cyclic[0] & 1));
    for (const Word* source = cyclic.data(); const auto& [picks, stretches] : first_terms_) {
        kernels_->pick(product.data(), picks.data(), static_cast<int>(sum.size()), source,
                       stretches);
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] ^= product[i];
        source += max_picked_bits / 64;
    }
    keep_low_bits(sum, m_);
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
