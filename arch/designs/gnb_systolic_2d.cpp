// k rows of k processing elements that make n passes, for any Gaussian normal basis.
// Bit i is the coordinate of β^(2^i). The latency is 2k + n.
//
// Element (j, z) works on digit i·k² + j·k + z in clock 1 + i + j + z. U_j adds up the rows, and
// Z the passes:
//
//     RA ← rot(RA, -k²·d)    (B likewise)          U_j ← rot(U_(j-1), -k·d) + S_(j,k-1)
//     Z ← rot(Z, -k²·d) + U_(k-1)                  result = rot(Z, n·k²·d)

#include <fmt/core.h>

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/systolic_grid.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int k = p.integer("k");
    const int n = p.integer("n");
    const int row_stride = k * d % m;
    const int pass_stride = k * row_stride % m;

    Builder c("systolic_2d");
    SystolicGrid grid(c, p, k * k, 2 * k + n);
    const Register ra = c.reg("ra", m).on_start(c.input("a", m));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    ra.next(rotate(ra, -pass_stride));
    rb.next(rotate(rb, -pass_stride));

    SystolicGrid::Flow row_input{ra, rb, c.zeros(m)};
    Word rows_above = c.zeros(m);
    for (int j = 0; j < k; ++j) {
        SystolicGrid::Flow flow = row_input;
        for (int z = 0; z < k; ++z) {
            flow = grid.place(fmt::format("pe_{}_{}", j, z), flow, j * k + z, 1 + j + z);
            if (z > 0) continue;
            // The next row starts a clock later, from this row's first forwarding registers.
            row_input.a = rotate(flow.a, d - row_stride);
            row_input.b = rotate(flow.b, d - row_stride);
        }
        rows_above =
            c.reg(fmt::format("u_{}", j), m).next(rotate(rows_above, -row_stride) ^ flow.sum);
    }

    c.output("result", grid.collect(rows_above, pass_stride));
    return c.finish();
}

const Registration registration({
    .name = "gnb-systolic-2d",
    .op = "mul",
    .summary = "Two-dimensional digit-level systolic normal-basis multiplier",
    .source = sources::azarderakhsh,
    .reconstructed = "The placement of the registers, the skew between the rows, and the masks. "
                     "The paper pads the operands with zeros, which gives wrong products.",
    .parameters = systolic_parameters(2),
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
