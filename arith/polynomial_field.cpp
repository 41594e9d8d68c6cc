#include "arith/polynomial_field.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

namespace gfsim::arith {
namespace {

Modulus checked(Modulus modulus) {
    require_degree(modulus.exponents.empty() ? 0 : modulus.degree());
    require_irreducible(modulus);
    return modulus;
}

/// 1 / odd, modulo x^64.
Word inverse_series(Word odd) {
    Word inverse = 0;
    Word remainder = 1;
    for (int i = 0; i < 64; ++i) {
        if ((remainder >> i & 1) == 0) continue;
        inverse |= Word{1} << i;
        remainder ^= odd << i;
    }
    return inverse;
}

/// The coefficients of f and g in the new f or g, times x^batch_steps.
struct Row {
    Word of_f;
    Word of_g;
};

/// Takes batch_steps division steps, which depend on the lowest words alone. A step adds f to an
/// odd g, leaving in f whichever of the two has the lower bound on its degree, and divides g by x.
/// `excess` is the bound of f less that of g.
std::array<Row, 2> division_steps(Word f, Word g, std::int64_t& excess) {
    Row f_row{1, 0};
    Row g_row{0, 1};
    // The sentinel sinks with g, and reaches bit 0 after the last step.
    for (Word sentinel = Word{1} << batch_steps;;) {
        const int zeros = std::countr_zero(g | sentinel);
        g >>= zeros;
        sentinel >>= zeros;
        f_row = {f_row.of_f << zeros, f_row.of_g << zeros};
        excess += zeros;
        if (sentinel == 1) return {f_row, g_row};
        // A branch here would be mispredicted every other time.
        const std::int64_t exchange = -excess >> 63;
        excess = (excess ^ exchange) - exchange;
        g ^= f;
        f ^= g & exchange;
        g_row = {g_row.of_f ^ f_row.of_f, g_row.of_g ^ f_row.of_g};
        f_row = {f_row.of_f ^ (g_row.of_f & exchange), f_row.of_g ^ (g_row.of_g & exchange)};
    }
}

/// The remainders f and g, and for each the cofactor that gives it when multiplied by the operand.
struct EuclidState {
    using Polynomial = std::array<Word, words_for(max_degree + 1)>;
    std::array<Polynomial, 2> remainders;
    std::array<Polynomial, 2> cofactors;
};

Word low_product(const Kernels& kernels, Word a, Word b) {
    std::array<Word, 2> product;
    kernels.product(product.data(), &a, &b, 1);
    return product[0];
}

}  // namespace

PolynomialField::PolynomialField(Modulus modulus, Isa isa)
    : ring_(checked(std::move(modulus)), isa),
      kernels_(&kernels_for(isa)),
      modulus_bits_(ring_.modulus().bits()),
      modulus_inverse_(inverse_series(modulus_bits_.words()[0])) {}

Bits PolynomialField::invert(const Bits& a) const {
    require_invertible(a);
    Bits inverse = a;
    invert(inverse.mutable_words().data(), a.words().data());
    return inverse;
}

// Euclid's algorithm from the low end, a word at a time, after Bernstein and Yang, "Fast
// constant-time gcd computation and modular inversion". This version stops as soon as g is 0.
void PolynomialField::invert(Word* out, const Word* a) const {
    const int n = words_for(degree() + 1);
    const Word* modulus = modulus_bits_.words().data();
    std::array<EuclidState, 2> states;
    EuclidState* now = &states[0];
    EuclidState* next = &states[1];
    for (int i = 0; i < n; ++i) {
        now->remainders[0][i] = modulus[i];
        now->remainders[1][i] = i < words_for(degree()) ? a[i] : 0;
        now->cofactors[0][i] = 0;
        now->cofactors[1][i] = i == 0 ? 1 : 0;
    }
    std::int64_t excess = 1;
    for (int length = n;; std::swap(now, next)) {
        const auto& [f, g] = now->remainders;
        const auto& [d, e] = now->cofactors;
        if (std::all_of(g.begin(), g.begin() + length, std::logical_not{})) break;
        if ((f[length - 1] | g[length - 1]) == 0) --length;
        const std::array<Row, 2> rows = division_steps(f[0], g[0], excess);
        for (int i = 0; i < 2; ++i) {
            const auto [u, v] = rows[i];
            const std::array<Multiple, 2> remainder{{{f.data(), u}, {g.data(), v}}};
            kernels_->combine(next->remainders[i].data(), remainder.data(), 2, length);
            // This multiple of the modulus makes the cofactor divisible by x^batch_steps.
            const Word low = low_product(*kernels_, d[0], u) ^ low_product(*kernels_, e[0], v);
            const Word clearing =
                low_product(*kernels_, low, modulus_inverse_) & ((Word{1} << batch_steps) - 1);
            const std::array<Multiple, 3> cofactor{
                {{d.data(), u}, {e.data(), v}, {modulus, clearing}}};
            kernels_->combine(next->cofactors[i].data(), cofactor.data(), 3, n);
        }
    }
    std::copy_n(now->cofactors[0].begin(), words_for(degree()), out);
}

}  // namespace gfsim::arith
