// Karatsuba's method in a polynomial basis, one sub-product a clock, for any modulus f.
// Bit i is the coefficient of x^i. The operands are halved `splits` times, down to blocks of h
// bits, and one recursive core takes the 3^splits products. The latency is 3^splits + stages - 1.
//
// Split i, with y = x^(h·2^i), goes through three turns, and the one before it through all of its
// own in each. It turns every pair of halves (U, V) into (V, U + V), so the core just reads the
// lowest block.
//
//     turn    U          the product is multiplied by
//     low     A0         1 + y
//     high    A1         y + y²
//     sum     A0 + A1    y

#include <fmt/core.h>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/timer.hpp"
#include "arch/recursive/cores.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int max_splits = 6;

int block_bits(const Params& p) {
    return ceil_div(p.integer("m"), 1 << p.integer("splits"));
}

/// What one clock adds to the result. Bit i of the inputs low and high says that split i is in that
/// turn.
Block contribution(const Params& p) {
    const int h = block_bits(p);
    const int splits = p.integer("splits");

    Builder c("contribution");
    const Word a = c.input("a", h);
    const Word b = c.input("b", h);
    const Word low = c.input("low", splits);
    const Word high = c.input("high", splits);
    Word product = c.embed(recursive::polynomial_product(p, h), {a, b}).front();
    for (int i = 0; i < splits; ++i) {
        const int y = h << i;
        const Word once = times(low[i], product);
        const Word twice = times(high[i], product);
        product = place(product, y, 4 * y - 1) ^ concat({resize(once, 2 * y), twice});
    }
    // The terms beyond a whole product cancel in the sum over all clocks.
    product = resize(product, 2 * p.integer("m") - 1).named("placed");
    c.output("reduced", remainder(product, p.modulus().exponents));
    return recursive::ready_to_cut(c.finish(), p);
}

Word turned(Word operand, int half) {
    std::vector<Word> halves;
    for (int from = 0; from < operand.width(); from += 2 * half) {
        const Word v = operand.slice(from + half, half);
        halves.insert(halves.end(), {v, operand.slice(from, half) ^ v});
    }
    return concat(halves);
}

struct Turns {
    std::vector<Word> low;
    std::vector<Word> high;
    /// The split goes on to its next turn at the coming edge.
    std::vector<Word> ends;
};

Turns count_turns(Builder& c, int splits) {
    const Section control(c, "control", Role::support);
    Turns turns;
    Word ends = c.ones(1);
    for (int i = 0; i < splits; ++i) {
        const Register low = c.reg(fmt::format("low_{}", i), 1).on_start(1);
        const Register high = c.reg(fmt::format("high_{}", i), 1).on_start(0).when(ends, low);
        const Word is_sum = ~(low | high);
        low.when(ends, is_sum);
        turns.low.push_back(low);
        turns.high.push_back(high);
        turns.ends.push_back(ends);
        ends = ends & is_sum;
    }
    return turns;
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const int h = block_bits(p);
    const int splits = p.integer("splits");
    const int stages = p.integer("stages");
    int products = 1;
    for (int i = 0; i < splits; ++i) products *= 3;

    Builder c("serial_karatsuba");
    Timer timer(c, products + stages - 1);
    const Turns turns = count_turns(c, splits);
    const auto lowest_block = [&](const std::string& port) {
        const Register operand =
            c.reg("r" + port, h << splits).on_start(resize(c.input(port, m), h << splits));
        Word next = operand;
        for (int i = 0; i < splits; ++i) {
            const Word after = turned(next, h << i);
            const Section choice(c, "multiplexers", Role::support);
            next = select(turns.ends[i], after, next);
        }
        return operand.next(next).slice(0, h);
    };
    const std::vector inputs{lowest_block("a"), lowest_block("b"), concat(turns.low),
                             concat(turns.high)};
    const Register r = c.reg("r", m).when(timer.until(stages - 1), 0);
    r.next((r ^ in_stages(contribution(p), inputs, stages, /*levels_after=*/1).front())
               .named("total"));
    c.output("result", r);
    return c.finish();
}

void require_two_bits_to_split(const Params& p) {
    if (p.integer("splits") > ceil_log2(p.integer("m"))) {
        throw Infeasible(fmt::format("splits={} is too many for m={}; it can be at most {}",
                                     p.integer("splits"), p.integer("m"),
                                     ceil_log2(p.integer("m"))));
    }
}

const Registration registration({
    .name = "pb-serial-karatsuba",
    .op = "mul",
    .summary = "Karatsuba's sub-products, one a clock on one recursive core",
    .source = sources::bernstein,
    .reconstructed = "Everything around the core.",
    .parameters = {field_degree(), modulus(),
                   integer("splits", "times that the operands are halved, for 3^splits products", 1,
                           max_splits)
                       .by_default(1)
                       .checked_by(require_two_bits_to_split),
                   recursive::core_level_limit(block_bits), recursive::xor_weight(), core_stages(),
                   optimize().by_default(true).not_searched()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
