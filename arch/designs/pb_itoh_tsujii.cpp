// Itoh-Tsujii inverter around any multiplier, in a polynomial basis, for any modulus.
// Bit i is the coefficient of x^i. 0 maps to 0.
//
// T = a^(2^e - 1) is the multiplier's own result. For each bit of m - 1 after the leading one:
//
//     T ← T^(2^e)·T,  e ← 2e;    then, if the bit is 1,  T ← T²·a,  e ← e + 1
//
// The result is T². A cascade of K squarers does a step's j squarings in ⌈j/K⌉ clocks: the first is
// the one in which T is done, and the last loads the multiplier. With M steps on a multiplier of
// latency L, the latency is Σ⌈j/K⌉ + M·L - 1.

#include <algorithm>
#include <span>

#include "arch/blocks/inversion_chain.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/squarer.hpp"
#include "arch/blocks/step_counter.hpp"
#include "arch/design.hpp"
#include "base/integers.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int default_squarers = 4;

/// The control of the cascade. The first clock does what is left over of j, and each further one
/// K squarings.
struct Rounds {
    Word working;  ///< high in all of these clocks
    Word resumed;  ///< in all but the first
    Word last;     ///< in the last
    Word tap;      ///< one less than the clock's squarings
};

Rounds count_rounds(Builder& c, StepCounter& steps, const std::vector<int>& squarings,
                    int squarers) {
    std::vector<int> first_taps;
    std::vector<int> further_clocks;
    for (const int j : squarings) {
        first_taps.push_back((j - 1) % squarers);
        further_clocks.push_back((j - 1) / squarers);
    }
    const Section control(c, "control", Role::support);
    const Word ready = steps.product_ready();
    if (std::ranges::max(further_clocks) == 0) {
        return {ready, {}, ready, squarers == 1 ? c.zeros(1) : steps.lookup("tap", first_taps)};
    }
    const Word due = steps.lookup("further_clocks", further_clocks);
    const Register spent = c.reg("spent", due.width());
    const Register resumed = c.reg("resumed", 1).reset_to(0).on_start(0);
    const Word working = (ready | resumed).named("working");
    const Word unfinished = any(spent ^ due);
    const Word more = (working & unfinished).named("more");
    resumed.next(more);
    spent.next(times(more, increment(spent)));

    Word tap = c.zeros(1);
    if (squarers > 1) {
        const int width = ceil_log2(squarers);
        tap = c.reg("tap", width)
                  .when(more, squarers - 1)
                  .next(resize(steps.table(first_taps), width));
    }
    return {working, resumed, working & ~unfinished, tap};
}

BlockPtr squarer_block(const arith::Modulus& modulus) {
    Builder c("squarer");
    c.output("square", linear(squaring_map(modulus), c.input("x", modulus.degree())));
    return share(c.finish());
}

Word squared(Builder& c, const BlockPtr& squarer, const std::string& name, Word x) {
    return c.instantiate(name, squarer).connect("x", x)["square"];
}

/// x², x⁴, ..., after each of `count` squarers.
std::vector<Word> cascade(Builder& c, const BlockPtr& squarer, Word x, int count) {
    std::vector<Word> taps;
    taps.reserve(count);
    for (int i = 0; i < count; ++i) {
        taps.push_back(x = squared(c, squarer, "squarer_" + std::to_string(i), x));
    }
    return taps;
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const BlockPtr squarer = squarer_block(p.modulus());
    const std::vector<ChainStep> chain = inversion_chain(m);

    Builder c("pb_itoh_tsujii");
    if (chain.empty()) {
        c.output("result", squared(c, squarer, "squarer", c.input("a", m)));
        return pipelined(c.finish(), 1);
    }
    const Word a = c.input("a", m);
    const Child multiplier = c.instantiate("multiplier", build_unit(p, "multiplier"));
    const Word t = multiplier["result"];
    StepCounter steps(c, multiplier, static_cast<int>(chain.size()));
    // The input has a squarer of its own, so that its path does not lead through the cascade.
    const Word a_squared = squared(c, squarer, "input_squarer", a);
    if (chain.size() == 1) {
        steps.start_steps(steps.product_ready());
        multiplier.connect("a", a).connect("b", a_squared);
        c.output("result", squared(c, squarer, "squarer", t));
        return c.finish();
    }

    const std::span later = std::span(chain).subspan(1);
    std::vector<int> squarings;
    for (const ChainStep& step : later) squarings.push_back(step.squarings);
    const int squarers = std::min(p.integer("squarers"), std::ranges::max(squarings));
    const Rounds rounds = count_rounds(c, steps, squarings, squarers);
    steps.start_steps(rounds.last);

    // The multiplier runs on while a step squares for several clocks: X keeps T, and S its power.
    const Wire power = c.wire("power", m);
    const Word x = rounds.resumed ? c.reg("x", m).when(steps.product_ready(), t) : t;
    const Word s = rounds.resumed ? c.reg("s", m).next(power) : t;
    const Section multiplexers(c, "multiplexers", Role::support);
    const Word resumed = rounds.resumed ? rounds.resumed : c.zeros(1);
    const std::vector<Word> taps = cascade(c, squarer, select(resumed, s, t), squarers);
    // Zero between the rounds, so that S does not follow the multiplier's partial sums.
    power.drive(times(rounds.working, pick(rounds.tap, taps)));

    multiplier.connect(
        "a", steps.operand("factor", a, chain_factors(c, later, a, select(resumed, x, t))));
    multiplier.connect("b", select(c.start(), a_squared, power));
    c.output("result", taps.front());
    return c.finish();
}

const Registration registration({
    .name = "pb-itoh-tsujii",
    .op = "inv",
    .summary = "Itoh-Tsujii polynomial-basis inverter, on any multiplier",
    .source = sources::shu,
    .reconstructed = "The addition chain, the taps of the cascade and the controller. The paper "
                     "only estimates the clocks of squaring.",
    .parameters = {field_degree(), modulus(), digit_size(), multiplier_unit(),
                   integer("squarers", "squarings in one clock", 1, arith::max_degree)
                       .by_default(default_squarers)},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
