// Bit-parallel squarer in a polynomial basis, for any modulus f.
// Bit i is the coefficient of x^i.
//
//     result = Σ a_j·(x^(2j) mod f)

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/squarer.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    Builder c("squarer");
    const Word a = c.input("a", p.integer("m"));
    c.output("result", linear(squaring_map(p.modulus()), a).named("square"));
    return c.finish();
}

const Registration registration({
    .name = "pb-squarer",
    .op = "sqr",
    .summary = "Bit-parallel polynomial-basis squarer",
    .source = sources::choi,
    .reconstructed = "The registers at both ends.",
    .parameters = {field_degree(), modulus()},
    .build = build,
    .is_bit_parallel = true,
});

}  // namespace
}  // namespace gfsim::arch
