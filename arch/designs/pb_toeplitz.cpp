// Bit-parallel multiplier by a Toeplitz matrix-vector product, for any modulus f.
// Bit i is the coefficient of x^(i - shift), so the product of the stored words is
// A·B·x^(-shift) mod f.
//
// There are coordinates d, with c = U·d, in which multiplication by B is a Toeplitz matrix. Its
// column `shift` is B itself, and its other diagonals follow from the recurrence that f defines:
//
//     t = U⁻¹·B, extended both ways by Σ_e t_(i-e) = 0 over the exponents of f      result =
//     U·(T·A)
//
// For a trinomial, U is a rotation.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/toeplitz.hpp"
#include "base/errors.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// A bit of a word takes in the sum of some others.
struct Update {
    int bit;
    std::vector<int> taps;
};

/// All the updates at once: their taps read x as it is.
Word updated(Word x, const std::vector<Update>& updates) {
    if (updates.empty()) return x;
    const auto [lowest, highest] = std::ranges::minmax(updates, {}, &Update::bit);
    LinearMap map{std::vector<std::vector<int>>(highest.bit - lowest.bit + 1)};
    for (const Update& update : updates) map.rows[update.bit - lowest.bit] = update.taps;
    return x ^ place(linear(std::move(map), x), lowest.bit, x.width());
}

/// One update after another, in rounds of those that do not depend on each other.
Word updated_in_order(Word x, const std::vector<Update>& updates) {
    std::vector<int> rounds_before(x.width());
    std::vector<std::vector<Update>> rounds;
    for (const Update& update : updates) {
        int round = 0;
        for (const int tap : update.taps) round = std::max(round, rounds_before[tap]);
        if (round == rounds.size()) rounds.emplace_back();
        rounds[round].push_back(update);
        rounds_before[update.bit] = round + 1;
    }
    for (const std::vector<Update>& round : rounds) x = updated(x, round);
    return x;
}

/// U is a rotation by v and then these, at the cost of |e - v| XORs for each middle exponent e.
/// Taken in order, they undo themselves.
std::vector<Update> corrections(const Divisor& f, int v) {
    const int m = f.front();
    const std::span middle = std::span(f).subspan(1, f.size() - 2);
    std::vector<Update> updates;
    for (int j = middle.back(); j < v; ++j) {
        updates.push_back({j});
        for (const int e : middle) {
            if (e <= j) updates.back().taps.push_back(j - e);
        }
    }
    for (int j = middle.front() - 1; j >= v; --j) {
        updates.push_back({j});
        for (const int e : middle) {
            if (e > j) updates.back().taps.push_back(j + m - e);
        }
    }
    return updates;
}

/// The 2m - 1 diagonals, from the m that one column of the matrix crosses.
Word diagonals_from(Word column, int index, const Divisor& f) {
    const int m = f.front();
    const int lowest = m - 1 - index;
    std::vector<Update> downwards;
    for (int i = lowest - 1; i >= 0; --i) {
        downwards.push_back({i});
        for (const int e : std::span(f).subspan(1)) downwards.back().taps.push_back(i + m - e);
    }
    std::vector<Update> upwards;
    for (int i = lowest + m; i < 2 * m - 1; ++i) {
        upwards.push_back({i});
        for (const int e : std::span(f).first(f.size() - 1)) upwards.back().taps.push_back(i - e);
    }
    return updated_in_order(updated_in_order(place(column, lowest, 2 * m - 1), downwards), upwards);
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const Divisor& f = p.modulus().exponents;
    const int v = f[f.size() / 2];  // the median makes U cheapest
    const std::vector<Update> u = corrections(f, v);

    Builder c("toeplitz");
    const Word a = c.input("a", m);
    const Word b = c.input("b", m);
    const Word column = rotate(updated_in_order(b, u), -v);
    const Word t = diagonals_from(column, p.integer("shift"), f).named("diagonals");
    const Word d = split_toeplitz_product(t, a, p.integer("split"), p.integer("cutoff"));
    c.output("result", updated(rotate(d.named("product"), v), u));
    return c.finish();
}

void require_shift_below_m(const Params& p) {
    if (p.integer("shift") < p.integer("m")) return;
    throw Infeasible(fmt::format("shift={} is not below m={}; shift can be at most m - 1",
                                 p.integer("shift"), p.integer("m")));
}

const Registration registration({
    .name = "pb-toeplitz",
    .op = "mul",
    .summary = "Bit-parallel Toeplitz multiplier, in an ordinary or a shifted polynomial basis",
    .source = sources::fan_hasan,
    .reconstructed = "The paper treats the 2-way split in software, for sparse moduli in a shifted "
                     "basis. The circuit, the 3-way split, the padding, and the form for any "
                     "modulus and any shift are filled in.",
    .parameters = {field_degree(), modulus(),
                   integer("split", "parts that each level divides into", 2, 3).by_default(2),
                   schoolbook_cutoff(),
                   integer("shift", "bit i is the coefficient of x^(i - shift)", 0,
                           arith::max_degree - 1)
                       .by_default(0)
                       .defining_function()
                       .checked_by(require_shift_below_m)},
    .build = build,
    .op_for = [](const Params& p) { return p.integer("shift") > 0 ? "spb_mul" : "mul"; },
    .is_bit_parallel = true,
});

}  // namespace
}  // namespace gfsim::arch
