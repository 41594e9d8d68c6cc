// Itoh-Tsujii inverter around any multiplier, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). 0 maps to 0.
//
// T = a^(2^e - 1) is the multiplier's own result. For each bit of m - 1 after the leading one:
//
//     T ← rot(T, e)·T,  e ← 2e;    then, if the bit is 1,  T ← rot(T, 1)·a,  e ← e + 1
//
// The result is rot(T, 1). Each of the M = ⌊log2(m-1)⌋ + weight(m-1) - 1 products is loaded in the
// clock in which the one before is done, so the latency is M·(multiplier's + 1) - 1.

#include <span>

#include "arch/blocks/inversion_chain.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/step_counter.hpp"
#include "arch/design.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    const std::vector<ChainStep> chain = inversion_chain(m);

    Builder c("gnb_itoh_tsujii");
    if (chain.empty()) {
        c.output("result", rotate(c.input("a", m), 1));
        return pipelined(c.finish(), 1);
    }
    const Word a = c.input("a", m);
    const Child multiplier = c.instantiate("multiplier", build_unit(p, "multiplier"));
    const Word t = multiplier["result"];
    const Word square = rotate(t, 1);
    StepCounter steps(c, multiplier, static_cast<int>(chain.size()));
    steps.start_steps(steps.product_ready());

    const std::span later = std::span(chain).subspan(1);
    std::vector<Word> powers;
    for (const ChainStep& step : later) {
        powers.push_back(step.squarings == 1 ? square : rotate(t, step.squarings));
    }
    multiplier.connect("a", steps.operand("factor", a, chain_factors(c, later, a, t)));
    multiplier.connect("b", steps.operand("rotation", rotate(a, 1), powers));
    c.output("result", square);
    return c.finish();
}

const Registration registration({
    .name = "gnb-itoh-tsujii",
    .op = "inv",
    .summary = "Itoh-Tsujii normal-basis inverter, on any multiplier",
    .source = sources::choi,
    .reconstructed = "The paper gives only the counts of multiplications and clocks. The addition "
                     "chain, the multiplexers and the controller are reconstructed.",
    .parameters = {field_degree(), basis_type(), digit_size(), multiplier_unit()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
