// Bit-parallel multiplier in a polynomial basis with the fewest gates, for any modulus f.
// Bit i is the coefficient of x^i.
//
//     result = (A·B, by the rules of arch/recursive/ that a dynamic programme chooses) mod f

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/recursive/cores.hpp"

namespace gfsim::arch {
namespace {

bool reduces(const Params& p) {
    return !p.flag("unreduced");
}

const Registration registration({
    .name = "pb-recursive",
    .op = "mul",
    .summary = "Bit-parallel polynomial-basis multiplier with the fewest gates at a given depth",
    .source = sources::bernstein,
    .reconstructed = "The choice of rules under a limit on depth, the rules beyond Bernstein's, "
                     "and the reduction. `gfsim run` prints the recursion that was chosen.",
    .parameters = {field_degree(),
                   flag("unreduced", "give the 2m - 1 bits of the polynomial product"),
                   modulus().only_when("unreduced=false", reduces), recursive::level_limit(),
                   recursive::xor_weight(), optimize().by_default(true).not_searched()},
    .build =
        [](const Params& p) {
            return reduces(p) ? recursive::field_product(p)
                              : recursive::polynomial_product(p, p.integer("m"));
        },
    .op_for = [](const Params& p) { return reduces(p) ? "mul" : "poly_mul"; },
    .is_bit_parallel = true,
});

}  // namespace
}  // namespace gfsim::arch
