// Throughout, a = a0 + x·a1 + ... with x = t^h, and `a` stands for both operands at once.
// P0 = a0·b0, P01 = (a0 + a1)(b0 + b1), and so on.

#include "arch/recursive/rules.hpp"

#include <algorithm>

#include "base/integers.hpp"

namespace gfsim::arch::recursive {
namespace {

using circuit::GateBuilder;

/// With the top coefficients α and β:  ab = a'b' + t^h·(α·b + β·a')
Polynomial plus_one(const Polynomial& a, int h, const Multiply& product) {
    const auto scaled = [&](int plane, int count) {
        Polynomial row{a.gates, {{}}};
        for (int i = 0; i < count; ++i)
            row.planes[0].push_back(a.gates->and_of(a.planes[1 - plane][h], a.planes[plane][i]));
        return row;
    };
    const Polynomial p = product(a.part(0, h));
    const Polynomial alpha_b = scaled(1, h + 1);
    const Polynomial rows = alpha_b + scaled(0, h);
    return p + t(h) * rows;
}

/// Refined Karatsuba:  ab = (1 + x)(P0 + x·P1) + x·P01
Polynomial k2(const Polynomial& a, int h, const Multiply& product) {
    const Constant x = t(h);
    const Polynomial p0 = product(a.block(0, h));
    const Polynomial p1 = product(a.block(1, h));
    const Polynomial p01 = product(a.block(0, h) + a.block(1, h));
    return (t(0) + x) * (p0 + x * p1) + x * p01;
}

/// With the even and odd coefficients as the halves, and y = t²:  ab = P0 + y·P1 + t·(P0 + P1 +
/// P01)
Polynomial overlap_free(const Polynomial& a, int /*h*/, const Multiply& product) {
    const Polynomial p0 = product(a.every_other(0)).spread();
    const Polynomial p1 = product(a.every_other(1)).spread();
    const Polynomial p01 = product(a.every_other(0) + a.every_other(1)).spread();
    const Polynomial odd = p0 + p1 + p01;
    return p0 + t(2) * p1 + t(1) * odd;
}

/// Bernstein's two levels of Karatsuba, with seven products:
///     R = (1 + x)(P0 + x·P1 + x²·P2 + x³·P3) + x·P01 + x³·P23
///     ab = (1 + x²)·R + x²·(a0 + a2 + x·(a1 + a3))(b0 + b2 + x·(b1 + b3))
Polynomial s7(const Polynomial& a, int h, const Multiply& product) {
    const auto x = [&](int power) { return t(power * h); };
    const Polynomial p0 = product(a.block(0, h));
    const Polynomial p1 = product(a.block(1, h));
    const Polynomial p2 = product(a.block(2, h));
    const Polynomial p3 = product(a.block(3, h));
    const Polynomial p01 = product(a.block(0, h) + a.block(1, h));
    const Polynomial p23 = product(a.block(2, h) + a.block(3, h));
    const Polynomial halves = product(a.block(0, 2 * h) + a.block(1, 2 * h));
    const Polynomial r =
        (x(0) + x(1)) * (p0 + x(1) * p1 + x(2) * p2 + x(3) * p3) + x(1) * p01 + x(3) * p23;
    return (x(0) + x(2)) * r + x(2) * halves;
}

/// Makes each net the sum of itself and all before it.
using PrefixSums = void (*)(GateBuilder&, Polynomial::Plane&);

void ripple(GateBuilder& gates, Polynomial::Plane& w) {
    for (std::size_t i = 1; i < w.size(); ++i) w[i] = gates.xor_of(w[i - 1], w[i]);
}

void brent_kung(GateBuilder& gates, Polynomial::Plane& w) {
    const auto add_at = [&](std::size_t first, std::size_t span) {
        for (std::size_t i = first; i < w.size(); i += 2 * span)
            w[i] = gates.xor_of(w[i - span], w[i]);
    };
    std::size_t span = 1;
    for (; 2 * span <= w.size(); span *= 2) add_at(2 * span - 1, span);
    for (span /= 2; span > 0; span /= 2) add_at(3 * span - 1, span);
}

/// w / (1 + t). The division is exact, so half of it runs from each end.
Polynomial over_one_plus_t(const Polynomial& w, PrefixSums prefix_sums) {
    const Polynomial::Plane& bits = w.planes[0];
    const int middle = w.size() / 2;
    Polynomial::Plane low(bits.begin(), bits.begin() + middle);
    Polynomial::Plane high(bits.rbegin(), bits.rend() - middle - 1);
    prefix_sums(*w.gates, low);
    prefix_sums(*w.gates, high);
    low.insert(low.end(), high.rbegin(), high.rend());
    return {w.gates, {low}};
}

/// Bernstein's three-way split, from the values at 0, 1, t, t + 1 and ∞.
template <PrefixSums Sums>
Polynomial t3(const Polynomial& a, int h, const Multiply& product) {
    const Constant x = t(h);
    const Polynomial s = a.block(0, h) + a.block(2, h) + a.block(1, h);
    const Polynomial u = t(1) * a.block(1, h) + t(2) * a.block(2, h);
    const Polynomial h0 = product(a.block(0, h));
    const Polynomial h1 = product(s);
    const Polynomial ht = product(a.block(0, h) + u);
    const Polynomial hu = product(s + u);
    const Polynomial h_inf = product(a.block(2, h));

    // U = H0 + x·(H0 + H1),  D = Ht + Hu,  W = U + Ht + (x + t)·D + (t⁴ + t)·H∞
    // The coefficients that are cut off D and W cancel.
    const Polynomial big_u = h0 + x * (h0 + h1);
    const Polynomial d_terms = (x + t(1)) * (ht + hu).part(0, 2 * h + 1);
    const Polynomial inf_terms = (t(4) + t(1)) * h_inf;
    const Polynomial w = (inf_terms + ht + big_u + d_terms).part(0, 3 * h + 1);
    // Q = W / (t² + t),  ab = U + x⁴·H∞ + x·((1 + x)·Q + H∞)
    const Polynomial q = over_one_plus_t(w.part(1, 3 * h), Sums);
    const Polynomial q_terms = (t(0) + x) * q;
    return big_u + t(4 * h) * h_inf + x * h_inf + x * q_terms;
}

/// (p + ω·q)(p' + ω·q') = pp' + qq' + ω·(pp' + (p + q)(p' + q'))
Polynomial by_components(const Polynomial& a, int /*h*/, const Multiply& product) {
    const Polynomial pp = product(a.component(0));
    const Polynomial qq = product(a.component(1));
    const Polynomial of_omega = pp + product(a.component(0) + a.component(1));
    return over_gf4(pp + qq, of_omega);
}

std::vector<int> all_but_one(int n) {
    // Beyond this, an uneven split absorbs an odd coefficient more cheaply.
    constexpr int max_size = 65;
    return n > 1 && n <= max_size ? std::vector{n - 1} : std::vector<int>{};
}

}  // namespace

std::function<std::vector<int>(int)> split_in(int ways, int spare) {
    return [=](int n) {
        std::vector<int> sizes;
        for (int h = ceil_div(n, ways); h <= ceil_div(n, ways) + spare && (ways - 1) * h < n; ++h)
            sizes.push_back(h);
        return sizes;
    };
}

const std::vector<Rule>& rules() {
    using enum Rule::Over;
    static const std::vector<Rule> all = [] {
        std::vector<Rule> list{
            {"+1", gf2, all_but_one, plus_one},
            {"K2", both, split_in(2, 1), k2},
            {"overlap-free", gf2, split_in(2, 0), overlap_free},
            {"S7", both, split_in(4, 1), s7},
            {"T3", gf2, split_in(3, 1), t3<ripple>},
            {"T3b", gf2, split_in(3, 1), t3<brent_kung>},
            {"components", gf4, split_in(1, 0), by_components},
        };
        std::ranges::copy(block_programs(), std::back_inserter(list));
        return list;
    }();
    return all;
}

}  // namespace gfsim::arch::recursive
