// Wu and Hasan's hybrid multiplier, for an optimal normal basis of type II; d is the paper's k.
// Bit i is the coordinate of β^(2^i). It makes d bits a clock, so the latency is q = ⌈m/d⌉.
//
// With p = 2m + 1 and s(i) = min(i mod p, p - i mod p), bit i is wired to position s(2^i). R is a
// ring of p cells that is loaded with b_s(i), where b_0 = 0. For j from 1 to d:
//
//     o_j = Σ_(i=1..m) A_i·(R_(j+i) + R_(j-i))      R ← rot(R, -d)      C ← (C / x^d), o on top

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/timer.hpp"
#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int optimal_type = 2;

/// Position s, from 1 to m, is bit s - 1 of a register.
struct Permutation {
    explicit Permutation(int m) : position_of_bit(m), bit_at_position(m) {
        const int p = 2 * m + 1;
        for (int bit = 0, power = 1; bit < m; ++bit, power = 2 * power % p) {
            position_of_bit[bit] = std::min(power, p - power) - 1;
            bit_at_position[position_of_bit[bit]] = bit;
        }
    }

    /// The bit for each cell of the ring, and none for cell 0.
    std::vector<int> bit_in_cell() const {
        std::vector<int> bits{-1};
        bits.insert(bits.end(), bit_at_position.begin(), bit_at_position.end());
        bits.insert(bits.end(), bit_at_position.rbegin(), bit_at_position.rend());
        return bits;
    }

    std::vector<int> position_of_bit;
    std::vector<int> bit_at_position;
};

/// o_1, from which the other outputs slide.
SlidingForm output_slice(int m) {
    SlidingForm form{.output = SlidingForm::Output::per_slice, .a_slides = false};
    for (int i = 1; i <= m; ++i) {
        form.trees.push_back({1 + i, wrap(1 - i, 2 * m + 1)});
        form.products.push_back({i - 1, i - 1});
    }
    return form;
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);
    const Permutation wiring(m);

    Builder c("onb2_hybrid");
    const Timer timer(c, q);
    const Register ra = c.reg("ra", m).on_start(gather(c.input("a", m), wiring.bit_at_position));
    const Register ring =
        c.reg("ring", 2 * m + 1).on_start(gather(c.input("b", m), wiring.bit_in_cell()));
    const Register rc = c.reg("rc", q * d);

    const Word digit = sliding_products(output_slice(m), ra, ring, c.ones(d)).named("digit");
    ring.next(rotate(ring, -d));
    rc.next(concat({rc, digit}).slice(d, q * d));
    c.output("result", gather(rc, wiring.position_of_bit));
    return c.finish();
}

/// The next degree below m and the next above it that have the basis.
std::vector<std::string> nearest_degrees(int m) {
    std::vector<std::string> degrees;
    for (const int direction : {-1, 1}) {
        for (int other = m + direction; other >= 2 && other <= arith::max_degree;
             other += direction) {
            if (!arith::has_normal_basis(other, optimal_type)) continue;
            degrees.push_back(fmt::format("m={}", other));
            break;
        }
    }
    return degrees;
}

void require_optimal_basis(const Params& p) {
    const int m = p.integer("m");
    if (arith::has_normal_basis(m, optimal_type)) {
        if (p.integer("T") == optimal_type) return;
        throw Infeasible(fmt::format("onb2-hybrid needs a basis of type II, not T={}; T=2 would do",
                                     p.integer("T")));
    }
    const std::vector<int> types = arith::normal_basis_types(m);
    throw Infeasible(fmt::format(
        "GF(2^{}) has no optimal normal basis of type II; {} would do, or {} in this field", m,
        boost::join(nearest_degrees(m), " or "),
        types.empty() ? "pb-hybrid" : fmt::format("gnb-massey-omura with T={}", types.front())));
}

Parameter optimal_basis_type() {
    Parameter type = basis_type().by_default(optimal_type);
    type.help = "type of the normal basis, which must be 2";
    type.checks = {require_optimal_basis};
    return type;
}

const Registration registration({
    .name = "onb2-hybrid",
    .op = "mul",
    .summary = "Wu-Hasan hybrid multiplier for an optimal normal basis of type II",
    .source = sources::choi,
    .reconstructed = "The datapath, from the paper's gate counts. The ring has 2m+1 cells; one of "
                     "the length that the paper suggests gives wrong products.",
    .parameters = {field_degree(), optimal_basis_type(), digit_size()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
