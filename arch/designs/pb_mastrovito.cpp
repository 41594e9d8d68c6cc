// Mastrovito's bit-parallel multiplier in a polynomial basis, for any modulus f.
// Bit i is the coefficient of x^i.
//
//     result = Σ a_j·(x^j·B mod f)

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    Builder c("mastrovito");
    const Word a = c.input("a", m);
    const Word b = c.input("b", m);
    c.output("result", dot(a, shifted_rows(b, p.modulus().exponents, m)).named("product"));
    return c.finish();
}

const Registration registration({
    .name = "pb-mastrovito",
    .op = "mul",
    .summary = "Bit-parallel Mastrovito polynomial-basis multiplier",
    .source = sources::choi,
    .reconstructed = "The paper uses this multiplier as a baseline and gives only its gate "
                     "counts. Each row of the matrix is made from the one before.",
    .parameters = {field_degree(), modulus()},
    .build = build,
    .is_bit_parallel = true,
});

}  // namespace
}  // namespace gfsim::arch
