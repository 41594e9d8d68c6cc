// Modified almost-inverse inverter in a polynomial basis, for any modulus f.
// Bit i is the coefficient of x^i. The latency depends on the operand, and is at most 2m - 2.
//
// From U = a, V = f, G = 1 and H = 0, each clock keeps G·a = U and H·a = V modulo f:
//
//     S = U + U_0·V        T = G + U_0·H        z = min(w, trailing zeros of S)
//     U ← S / x^z          G ← T / x^z mod f    (V, H) ← (U, G) if U_0 = 1 and U < V
//
// G is the result once a step has left U = 1. For a = 0 it stops too, with no meaningful result.

#include <span>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "base/integers.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int default_shift = 2;

/// g / x^count mod f. One division adds f to an odd value, and shifts down.
Word divided(Word g, const Divisor& f, int count) {
    Bits middle_terms(g.width());
    for (const int e : std::span(f).subspan(1, f.size() - 2)) middle_terms.set(e - 1);
    const Word taps = g.builder().constant(middle_terms);
    for (int i = 0; i < count; ++i) g = rotate(g, -1) ^ times(g[0], taps);
    return g;
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const Divisor& f = p.modulus().exponents;

    Builder c("almost_inverse");
    c.start();
    const Register u = c.reg("u", m).on_start(c.input("a", m));
    const Register v = c.reg("v", m + 1).on_start(c.constant(p.modulus().bits()));
    const Register g = c.reg("g", m).on_start(1);
    const Register h = c.reg("h", m).on_start(0);
    const Word odd = u[0];
    const Word wide_u = resize(u, m + 1);

    // S is always even. Stages of halving size then shift by as much of the other w - 1 as they
    // can.
    Word s = (wide_u ^ times(odd, v)).slice(1, m);
    Word t = divided(g ^ times(odd, h), f, 1);
    for (int left = p.integer("w") - 1; left > 0; left /= 2) {
        const int shift = ceil_div(left, 2);
        const Word t_divided = divided(t, f, shift);
        const Section shifter(c, "shifter", Role::support);
        const Word blocked = any(s.slice(0, shift));
        s = select(blocked, s, shift_down(s, shift));
        t = select(blocked, t, t_divided);
    }
    u.next(s.named("next_u"));
    g.next(t.named("next_g"));

    const Section comparator(c, "comparator", Role::support);
    const Word swap = (odd & less_than(wide_u, v).named("u_below_v")).named("swap");
    v.when(swap, wide_u);
    h.when(swap, g);

    const Section control(c, "control", Role::support);
    const Register busy = c.reg("busy", 1).reset_to(0).on_start(1);
    const Register stepped = c.reg("stepped", 1).reset_to(0).on_start(0);
    const Word done = (stepped & is_zero(u.slice(1, m - 1))).named("finished");
    busy.when(done, 0);
    stepped.when(done, 0).next(busy);
    c.declare({});
    c.output("done", done);
    c.output("result", g);
    return c.finish();
}

const Registration registration({
    .name = "pb-almost-inverse",
    .op = "inv",
    .summary = "Almost-inverse polynomial-basis inverter, whose latency depends on the operand",
    .source = sources::choi,
    .reconstructed = "The whole datapath. The paper names the algorithm and gives about 250 clocks "
                     "at m=233, to which w=2 comes closest.",
    .parameters = {field_degree(), modulus(),
                   integer("w", "largest shift in one clock", 1, arith::max_degree)
                       .by_default(default_shift)
                       .at_most_m()},
    .build = build,

});

}  // namespace
}  // namespace gfsim::arch
