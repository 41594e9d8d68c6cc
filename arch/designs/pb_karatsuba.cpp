// Bit-parallel Karatsuba multiplier in a polynomial basis, for any modulus f.
// Bit i is the coefficient of x^i.
//
//     result = (A·B, by three half-size products at each level) mod f

#include "arch/architecture.hpp"
#include "arch/blocks/karatsuba.hpp"
#include "arch/blocks/sources.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

Block build(const Params& p) {
    const int m = p.integer("m");
    const std::string& name = p.text("variant");
    const KaratsubaVariant variant = name == "plain"     ? KaratsubaVariant::plain
                                     : name == "refined" ? KaratsubaVariant::refined
                                                         : KaratsubaVariant::even_odd;

    Builder c("karatsuba");
    const Word a = c.input("a", m);
    const Word b = c.input("b", m);
    const Word product = karatsuba_product(a, b, variant, p.integer("cutoff")).named("product");
    c.output("result", remainder(product, p.modulus().exponents).named("reduced"));
    return c.finish();
}

const Registration registration({
    .name = "pb-karatsuba",
    .op = "mul",
    .summary = "Bit-parallel Karatsuba polynomial-basis multiplier",
    .source = sources::fan_hasan,
    .reconstructed = "The paper treats Karatsuba's method in software, as a baseline. The circuit, "
                     "its variants and the padding of odd sizes are filled in.",
    .parameters = {field_degree(), modulus(),
                   choice("variant", "how the operands are halved and the products combined",
                          {"plain", "refined", "even-odd"}),
                   schoolbook_cutoff()},
    .build = build,
    .is_bit_parallel = true,
});

}  // namespace
}  // namespace gfsim::arch
