// Bit-parallel inversion through subfields, for any modulus of degree 4, 8 or 16. 0 gives 0.
// Bit i is the coefficient of x^i. Over the subfield of half the degree, with Y + Y' = 1,
//
//     a = u·Y + v·Y'      N = u·v + (u + v)²·Y·Y'      1/a = (v·Y + u·Y')/N
//
// and N is inverted in the same way, down to GF(4), where the inverse is the square. What lies
// between two layers of AND gates is one linear map, with any change of basis folded into it. The
// circuit is the smallest among seeded choices of each Y, and of a factor s in 1/a = s/(s·a).

#include <fmt/core.h>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/tower.hpp"
#include "base/errors.hpp"
#include "circuit/operations.hpp"
#include "circuit/passes/short_sums.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// A linear map from a subfield to some bits.
using Reading = std::function<std::vector<bool>(const Bits&)>;

/// Bit i of the word stands for the element `weights[i]`, and the whole for their sum.
struct Element {
    Word bits;
    std::vector<Bits> weights;
};

Word read(const Element& x, const Reading& reading) {
    LinearMap map;
    for (int bit = 0; bit < x.weights.size(); ++bit) {
        const std::vector<bool> column = reading(x.weights[bit]);
        map.rows.resize(column.size());
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (column[row]) map.rows[row].push_back(bit);
        }
    }
    return network(short_linear_map(map, x.bits.width()), x.bits);
}

Element inverse(const arith::Field& field, const Tower& tower, int level, Element a) {
    if (level == 1) {
        for (Bits& weight : a.weights) weight = field.square(weight);
        return a;
    }
    const int below = level - 1;
    const std::vector<Bits> weights = tower.weights(below);
    const auto products = static_cast<int>(weights.size());
    const Reading coordinates = [&](const Bits& x) { return tower.coordinates(below, x); };
    const Reading factors = [&](const Bits& x) { return tower.factors(below, x); };
    const auto in_basis = [&](const Element& x) {
        return Element{read(x, coordinates), tower.basis(below)};
    };

    const Word parts = read(a, [&](const Bits& x) {
        const auto [u, v] = tower.halves(level, x);
        const Bits square = field.multiply(field.square(u ^ v), tower.root_norm(level));
        std::vector<bool> bits = factors(u);
        for (const std::vector<bool>& more : {factors(v), coordinates(square)})
            bits.insert(bits.end(), more.begin(), more.end());
        return bits;
    });
    const Word u = parts.slice(0, products);
    const Word v = parts.slice(products, products);
    Element norm = in_basis({u & v, weights});
    norm.bits = norm.bits ^ parts.slice(2 * products, norm.bits.width());

    const Word divisor = read(in_basis(inverse(field, tower, below, norm)), factors);
    Element result{concat({v & divisor, u & divisor})};
    for (const Bits& root : {tower.root(level), tower.other_root(level)}) {
        for (const Bits& weight : weights) result.weights.push_back(field.multiply(weight, root));
    }
    return result;
}

Block drawn(const arith::PolynomialField& field, std::mt19937_64& generator) {
    const int m = field.degree();
    const Tower tower(field, generator);
    Bits s(m);
    while (s.is_zero()) s = Bits::random(m, generator);

    Builder c("composite_inverse");
    Element a{c.input("a", m)};
    for (int i = 0; i < m; ++i) a.weights.push_back(field.multiply(s, Bits(m, 1U << i)));
    const Word result = read(inverse(field, tower, tower.top_level(), a), [&](const Bits& x) {
        const Bits scaled = field.multiply(s, x);
        std::vector<bool> bits(m);
        for (int i = 0; i < m; ++i) bits[i] = scaled[i];
        return bits;
    });
    c.output("result", result.named("inverse"));
    return c.finish();
}

Block build(const Params& p) {
    const arith::PolynomialField field(p.modulus());
    // Each choice for 16 bits takes about as long as all those for 8.
    const int choices = field.degree() > 8 ? 3 : 64;
    std::mt19937_64 generator;
    Block best = drawn(field, generator);
    for (int i = 1; i < choices; ++i) {
        Block other = drawn(field, generator);
        if (other.gate_bound < best.gate_bound) best = std::move(other);
    }
    return best;
}

void require_tower(const Params& p) {
    const int m = p.integer("m");
    if (m != 4 && m != 8 && m != 16)
        throw Infeasible(fmt::format("pb-composite-inverse needs m=4, 8 or 16, not m={}", m));
}

const Registration registration({
    .name = "pb-composite-inverse",
    .op = "inv",
    .summary = "Bit-parallel inverter through subfields, for m = 4, 8 or 16; 0 gives 0",
    .source = sources::canright,
    .reconstructed = "The bases, the changes of basis and every sum, which are found by search.",
    .parameters = {field_degree().worth_trying({4, 8, 16}).checked_by(require_tower), modulus(),
                   optimize().by_default(true)},
    .build = build,
    .is_bit_parallel = true,
    .maps_zero_to_zero = true,
});

}  // namespace
}  // namespace gfsim::arch
