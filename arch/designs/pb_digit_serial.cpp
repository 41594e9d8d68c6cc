// Digit-serial multiplier in a polynomial basis, for any modulus f.
// Bit i is the coefficient of x^i. A is taken d bits a clock, so the latency is q = ⌈m/d⌉.
//
//     order  reduce  each clock                                             result
//     msd    rows    R ← (x^d·R mod f) + Σ a_i·(x^i·B mod f)                R
//     msd    sum     R ← x^d·(R mod f) + Σ a_i·x^i·B                        R mod f
//     lsd    rows    R ← R + Σ a_i·(x^i·B mod f),   B ← x^d·B mod f         R
//     lsd    sum     R ← R + Σ a_i·x^i·B,           B ← x^d·B mod f         R mod f

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/timer.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);
    const Divisor& f = p.modulus().exponents;
    const bool high_first = p.text("order") == "msd";

    Builder c("digit_serial");
    const Timer timer(c, q);
    const Register ra = c.reg("ra", q * d).on_start(resize(c.input("a", m), q * d));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    const Word digit = ra.slice(high_first ? (q - 1) * d : 0, d);
    ra.next(high_first ? shift_up(ra, d) : shift_down(ra, d));

    if (p.text("reduce") == "rows") {
        const Register r = c.reg("r", m).on_start(0);
        const std::vector<Word> rows = shifted_rows(rb, f, d + 1);
        r.next(dot(digit, rows, high_first ? remainder(r, f, d) : Word(r)).named("total"));
        if (!high_first) rb.next(rows[d]);
        c.output("result", r);
    } else {
        const Register r = c.reg("r", high_first ? m + d : m + d - 1).on_start(0);
        const Word reduced = remainder(r, f).named("reduced");
        r.next(carryless_product(rb, digit, high_first ? place(reduced, d, m + d) : Word(r))
                   .named("total"));
        if (!high_first) rb.next(remainder(rb, f, d));
        c.output("result", reduced);
    }
    return c.finish();
}

const Registration registration({
    .name = "pb-digit-serial",
    .op = "mul",
    .summary = "Digit-serial polynomial-basis multiplier",
    .source = sources::shu,
    .reconstructed = "The shift of the accumulator, which the paper leaves out, and both forms "
                     "that take the least significant digit first.",
    .parameters = {field_degree(), modulus(), digit_size(),
                   choice("order", "most or least significant digit first", {"msd", "lsd"}),
                   choice("reduce", "reduce every row, or only their sum", {"rows", "sum"})},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
