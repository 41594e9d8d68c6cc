// Hybrid-double multiplier, A·B·C, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). The latency is q + 1, where q = ⌈m/d⌉.
//
// A multiplier with serial output feeds one with serial input, which runs a clock behind it:
//
//     RA ← rot(RA, -d)    RB ← rot(RB, -d)    D ← O(RA, RB)
//     RC ← rot(RC, -d)    Z ← rot(Z + L(D, RC), -d)            result = rot(Z, q·d)

#include "arch/architecture.hpp"
#include "arch/blocks/gnb_digit.hpp"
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
    const arith::NormalBasis basis(m, p.integer("T"));

    Builder c("hybrid_double");
    Timer timer(c, q + 1);
    const Register digit = c.reg("rd", d).on_start(0).next(serial_product(c, basis, d));
    const Register rc = c.reg("rc", m).on_start(rotate(c.input("c", m), d));
    const Register z = c.reg("z", m).on_start(0);

    const Word enable =
        m % d == 0 ? c.ones(d) : slice_enables(c.ones(1), timer.before(q + 1), m % d, d);
    const Word total = sliding_products(full_size_slice(basis), digit, rc, enable, z);
    rc.next(rotate(rc, -d));
    z.next(rotate(total.named("total"), -d));
    c.output("result", rotate(z, q * d));
    return c.finish();
}

const Registration registration({
    .name = "gnb-hybrid-double",
    .op = "double_mul",
    .summary = "Normal-basis multiplier of three factors, in one clock more than one of two",
    .source = sources::azarderakhsh,
    .reconstructed = "The paper uses this multiplier as a baseline and gives no structure. It is "
                     "built without shared subexpressions, so the original may be smaller.",
    .parameters = {field_degree(), basis_type(), digit_size()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
