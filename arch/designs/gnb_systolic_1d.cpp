// A row of k processing elements that makes n passes, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). The latency is k + n.
//
// Element z works on digit i·k + z in clock 1 + i + z, and Z collects the sums of the last one:
//
//     RA ← rot(RA, -k·d)    (B likewise)    Z ← rot(Z, -k·d) + S_(k-1)    result = rot(Z, n·k·d)

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/systolic_grid.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    const int k = p.integer("k");
    const int n = p.integer("n");
    const int stride = k * p.integer("d") % m;

    Builder c("systolic_1d");
    SystolicGrid grid(c, p, k, k + n);
    const Register ra = c.reg("ra", m).on_start(c.input("a", m));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    ra.next(rotate(ra, -stride));
    rb.next(rotate(rb, -stride));

    SystolicGrid::Flow flow{ra, rb, c.zeros(m)};
    for (int z = 0; z < k; ++z) flow = grid.place("pe_" + std::to_string(z), flow, z, 1 + z);

    c.output("result", grid.collect(flow.sum, stride));
    return c.finish();
}

const Registration registration({
    .name = "gnb-systolic-1d",
    .op = "mul",
    .summary = "One-dimensional digit-level systolic normal-basis multiplier",
    .source = sources::azarderakhsh,
    .reconstructed = "The paper uses this array as a baseline and gives only its latency. The "
                     "registers and the masks are reconstructed.",
    .parameters = systolic_parameters(1),
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
