// Massey and Omura's multiplier with bit- or digit-serial output, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). It makes d bits a clock, so the latency is q = ⌈m/d⌉.
//
//     RA ← rot(RA, -d)    RB ← rot(RB, -d)    Z ← (Z / x^d), O(RA, RB) on top    result = rot(Z,
//     q·d)
//
// The last digit needs no mask: its surplus bits are the first bits of the product again.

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

    Builder c("massey_omura");
    const Timer timer(c, q);
    const Word digit = serial_product(c, {m, p.integer("T")}, d);
    const Register z = c.reg("z", m);
    z.next(concat({z, digit}).slice(d, m));
    c.output("result", rotate(z, q * d));
    return c.finish();
}

const Registration registration({
    .name = "gnb-massey-omura",
    .op = "mul",
    .summary = "Massey-Omura normal-basis multiplier with bit- or digit-serial output",
    .source = sources::reyhani_hasan,
    .reconstructed = "The paper gives the sum for one coordinate. The registers are reconstructed, "
                     "and each row of the matrix takes one AND gate.",
    .parameters = {field_degree(), basis_type(), digit_size()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
