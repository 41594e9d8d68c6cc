#include "arith/polynomial_ring.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "arith/field.hpp"
#include "arith/polynomial.hpp"
#include "base/integers.hpp"

namespace gfsim::arith {
namespace {

/// Room for a product and its reduction; on the stack for any field.
class Workspace {
public:
    explicit Workspace(int element_words)
        : large_(element_words > words_for(max_degree) ? elements * element_words : 0) {}

    Word* data() { return large_.empty() ? small_.data() : large_.data(); }

private:
    static constexpr int elements = 5;
    std::array<Word, elements * words_for(max_degree)> small_;
    std::vector<Word> large_;
};

bool folds_quickly(const Modulus& modulus) {
    const int m = modulus.degree();
    const int rounds = ceil_div(m - 1, m - modulus.exponents[1]);
    return rounds * std::ssize(modulus.exponents) <= 24;
}

std::optional<Folding> folding_for(const Modulus& modulus) {
    const int m = modulus.degree();
    const int tail_degree = modulus.exponents[1];
    Folding folding{.words = words_for(m), .spare_bits = 64 * words_for(m) - m};
    folding.tail_words = words_for(tail_degree + folding.spare_bits + 1);
    const int excess_bits = std::max(folding.spare_bits, tail_degree - 1);
    if (folding.words > Folding::max_words || folding.tail_words > Folding::max_tail_words ||
        excess_bits + tail_degree > m) {
        return std::nullopt;
    }
    const Bits tail = modulus.bits().resized(m);
    add_shifted_up(folding.tail, tail.words(), 0);
    add_shifted_up(folding.aligned_tail, tail.words(), folding.spare_bits);
    return folding;
}

}  // namespace

PolynomialRing::PolynomialRing(Modulus modulus, Isa isa)
    : modulus_(std::move(modulus)),
      kernels_(&kernels_for(isa)),
      words_(words_for(degree())),
      tail_(modulus_.bits().resized(degree())) {
    if (const auto folding = folding_for(modulus_);
        folding && kernels_->folding_kernels != nullptr) {
        folding_ = *folding;
        fused_ = kernels_->folding_kernels(folding_);
        return;
    }
    if (folds_quickly(modulus_)) return;
    Bits power(2 * degree() + 1);
    power.set(2 * degree());
    reciprocal_ = divide_polynomial(power, modulus_.bits()).resized(degree());
}

Bits PolynomialRing::multiply(const Bits& a, const Bits& b) const {
    require_element(a, degree());
    require_element(b, degree());
    Bits product = a;
    multiply(product.mutable_words().data(), a.words().data(), b.words().data());
    return product;
}

Bits PolynomialRing::square(const Bits& a, int times) const {
    require_element(a, degree());
    Bits result = a;
    square(result.mutable_words().data(), a.words().data(), times);
    return result;
}

Bits PolynomialRing::multiply_shifted(const Bits& a, const Bits& b, int shift) const {
    if (shift < 0) throw std::invalid_argument("the shift of a basis is negative");
    const Bits divisor = modulus_.bits();
    // Adding the multiple of the modulus that clears the low bits makes the division exact.
    Bits value = multiply(a, b).resized(degree() + shift);
    for (int i = 0; i < shift; ++i) {
        if (value[i]) add_shifted_up(value.mutable_words(), divisor.words(), i);
    }
    Bits result(degree());
    copy_shifted_down(result.mutable_words(), value.words(), shift);
    return result;
}

void PolynomialRing::multiply_then_reduce(Word* out, const Word* a, const Word* b) const {
    Workspace workspace(words_);
    multiply_polynomials(*kernels_, workspace.data(), a, b, words_);
    reduce(out, workspace.data());
}

void PolynomialRing::square(Word* out, const Word* a, int times) const {
    if (fused_.square != nullptr && times > 0) return fused_.square(out, a, times, folding_);
    Workspace workspace(words_);
    if (out != a) std::copy_n(a, words_, out);
    for (int i = 0; i < times; ++i) {
        kernels_->square(workspace.data(), out, words_);
        reduce(out, workspace.data());
    }
}

void PolynomialRing::reduce(Word* out, Word* product) const {
    const std::span<Word> whole(product, 2 * words_);
    if (reciprocal_.width() == 0) {
        reduce_by_folding(whole, product + 2 * words_);
    } else {
        reduce_by_barrett(whole, product + 2 * words_);
    }
    std::copy_n(product, words_, out);
}

void PolynomialRing::reduce_by_folding(std::span<Word> product, Word* scratch) const {
    const int m = degree();
    const std::span<const int> lower_terms = std::span(modulus_.exponents).subspan(1);
    for (int excess = m - 1; excess > 0; excess -= m - lower_terms.front()) {
        const std::span<Word> high(scratch, words_for(excess));
        copy_shifted_down(high, product, m);
        keep_low_bits(product.first(words_for(m + excess)), m);
        for (const int exponent : lower_terms) add_shifted_up(product, high, exponent);
    }
}

void PolynomialRing::reduce_by_barrett(std::span<Word> product, Word* scratch) const {
    const int m = degree();
    const std::span<Word> quotient(scratch, words_);
    const std::span<Word> wide(scratch + words_, 2 * words_);
    copy_shifted_down(quotient, product, m);
    multiply_polynomials(*kernels_, wide.data(), quotient.data(), reciprocal_.words().data(),
                         words_);
    copy_shifted_down(wide.first(words_), wide, m);
    add_shifted_up(quotient, wide, 0);
    multiply_polynomials(*kernels_, wide.data(), quotient.data(), tail_.words().data(), words_);
    add_shifted_up(product.first(words_), wide, 0);
    keep_low_bits(product.first(words_), m);
}

}  // namespace gfsim::arith
