// Digit-level, parallel-in, parallel-out multiplier, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). The latency is q = ⌈m/d⌉.
//
//     RA ← rot(RA, -d)    RB ← rot(RB, -d)    Z ← rot(Z + L(RA, RB), -d)    result = rot(Z, q·d)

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
    SlidingForm slice = smallest_slice({m, p.integer("T")});
    if (p.flag("share")) slice = with_shared_pairs(std::move(slice), m, d);

    Builder c("dl_pipo");
    Timer timer(c, q);
    const Register ra = c.reg("ra", m).on_start(c.input("a", m));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    const Register z = c.reg("z", m).on_start(0);

    // In the last clock, only the first m mod d slices have a term left to add.
    const Word enable =
        m % d == 0 ? c.ones(d) : slice_enables(c.ones(1), timer.before(q), m % d, d);
    const Word total = sliding_products(std::move(slice), ra, rb, enable, z).named("total");
    ra.next(rotate(ra, -d));
    rb.next(rotate(rb, -d));
    z.next(rotate(total, -d));
    c.output("result", rotate(z, q * d));
    return c.finish();
}

const Registration registration({
    .name = "gnb-dl-pipo",
    .op = "mul",
    .summary = "Digit-level parallel-in parallel-out normal-basis multiplier",
    .source = sources::azarderakhsh,
    .reconstructed = "The placement of the registers, the mask on the last digit, the slice for "
                     "even m, and the choice of shared pairs.",
    .parameters = {field_degree(), basis_type(), digit_size(),
                   flag("share", "build each sum of two bits of B once for all slices")},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
