// Montgomery's product at one result a clock, in two ways.
//
//     T = A·B;    m times: T ← (T + t_0·f) / x

#include "arch/architecture.hpp"
#include "circuit/operations.hpp"
#include "circuit/tokens.hpp"

namespace {

using namespace gfsim;
using namespace gfsim::circuit;

Word divided(Word t, const arch::Params& p) {
    const Word f = t.builder().constant(p.modulus().bits().resized(t.width()));
    for (int i = 0; i < p.integer("m"); ++i) t = shift_down(t ^ times(t[0], f), 1);
    return resize(t, p.integer("m"));
}

/// Logic alone, which gfsim cuts into as many stages as are asked for.
Block build_logic(const arch::Params& p) {
    const int m = p.integer("m");
    Builder c("montgomery_parallel");
    const Word a = c.input("a", m);
    const Word b = c.input("b", m);
    c.output("result", divided(carryless_product(a, b), p));
    return c.finish();
}

/// The product in one stage, and the division in the next.
Block build_two_stages(const arch::Params& p) {
    const int m = p.integer("m");
    Builder c("montgomery_two_stages");
    const Tokens tokens(c, /*latency=*/2, /*interval=*/1);
    const Word ra = c.reg("ra", m).next(c.input("a", m));
    const Word rb = c.reg("rb", m).next(c.input("b", m));
    const Word product = c.reg("product", 2 * m - 1).next(carryless_product(ra, rb));
    c.output("result", c.reg("z", m).next(divided(product, p)));
    return c.finish();
}

const arch::Registration parallel({
    .name = "pb-montgomery-parallel",
    .op = "montgomery_mul",
    .summary = "Bit-parallel Montgomery multiplier",
    .parameters = {arch::field_degree(), arch::modulus()},
    .build = build_logic,
    .is_bit_parallel = true,
});

const arch::Registration two_stages({
    .name = "pb-montgomery-two-stages",
    .op = "montgomery_mul",
    .summary = "Montgomery multiplier in two pipeline stages",
    .parameters = {arch::field_degree(), arch::modulus()},
    .build = build_two_stages,
});

}  // namespace
