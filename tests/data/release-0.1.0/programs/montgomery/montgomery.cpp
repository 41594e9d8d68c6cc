// A digit-serial Montgomery multiplier: result = a·b·x^(-m) mod f, in q = ⌈m/d⌉ clocks.
// Bit i is the coefficient of x^i. Each clock takes the lowest d bits that are left of A:
//
//     T = R + digit·B;    d times: T ← (T + t_0·f) / x;    R ← T

#include "arch/architecture.hpp"
#include "arch/blocks/timer.hpp"
#include "base/integers.hpp"
#include "models/operation.hpp"

namespace {

using namespace gfsim;
using namespace gfsim::circuit;

Block build(const arch::Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);

    Builder c("montgomery");
    const arch::Timer timer(c, q);
    // The q clocks divide by x^(qd). Loading A that much higher leaves x^(-m) for every d.
    const Register ra = c.reg("ra", q * d).on_start(place(c.input("a", m), q * d - m, q * d));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    const Register r = c.reg("r", m).on_start(0);

    const Word f = c.constant(p.modulus().bits().resized(m + d));
    Word t = carryless_product(rb, ra.slice(0, d), resize(r, m + d)).named("total");
    for (int i = 0; i < d; ++i) t = shift_down(t ^ times(t[0], f), 1);

    ra.next(shift_down(ra, d));
    r.next(resize(t, m));
    c.output("result", r);
    return c.finish();
}

const arch::Registration architecture({
    .name = "pb-montgomery",
    .op = "montgomery_mul",
    .summary = "Digit-serial Montgomery multiplier",
    .source = "Koç and Acar, \"Montgomery Multiplication in GF(2^k)\"",
    .parameters = {arch::field_degree(), arch::modulus(), arch::digit_size()},
    .build = build,
});

// The right answer by another method: two plain products and an inverse.
models::Reference reference(const arch::Params& p) {
    const int m = p.integer("m");
    const auto field = models::field_of(p);
    const Bits x(m, 0b10);
    const Bits factor = field->invert(field->power(x, Bits(32, m)));
    return {[=](const models::Values& in) -> models::Values {
        return {{"result", field->multiply(field->multiply(in.at("a"), in.at("b")), factor)}};
    }};
}

const models::OperationRegistration operation({
    .name = "montgomery_mul",
    .inputs = {"a", "b"},
    .outputs = {"result"},
    .reference = reference,
});

}  // namespace
