// Digit-serial multiplier in a polynomial basis on recursive cores, for any modulus f.
// Bit i is the coefficient of x^i. A is taken d bits a clock, the highest first. B is cut into
// q = ⌈m/d⌉ blocks, each with a d × d core. The latency is q + stages - 1.
//
//     R ← (x^d·R + Σ x^(jd)·B_j·digit) mod f

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/timer.hpp"
#include "arch/recursive/cores.hpp"
#include "base/integers.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

int digit_bits(const Params& p) {
    return p.integer("d");
}

Block digit_product(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);
    const Block core = recursive::polynomial_product(p, d, q);

    Builder c("digit_product");
    const Word b = resize(c.input("b", m), q * d);
    const Word digit = c.input("digit", d);
    // Every other core's product lies beside the last, so two words hold them all.
    std::array<std::vector<Word>, 2> products{{{}, {c.zeros(d)}}};
    for (int j = 0; j < q; ++j)
        products[j % 2].push_back(resize(c.embed(core, {b.slice(j * d, d), digit}).front(), 2 * d));
    c.output("product",
             resize(concat(products[0]), m + d - 1) ^ resize(concat(products[1]), m + d - 1));
    return recursive::ready_to_cut(c.finish(), p);
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);
    const int stages = p.integer("stages");
    const Divisor& f = p.modulus().exponents;

    Builder c("digit_recursive");
    Timer timer(c, q + stages - 1);
    const Register ra = c.reg("ra", q * d).on_start(resize(c.input("a", m), q * d));
    const Register rb = c.reg("rb", m).on_start(c.input("b", m));
    const Register r = c.reg("r", m).when(timer.until(stages - 1), 0);
    ra.next(shift_up(ra, d));

    const int levels_after = 1 + ceil_log2(f.size());
    const Word product =
        in_stages(digit_product(p), {rb, ra.slice((q - 1) * d, d)}, stages, levels_after).front();
    r.next(remainder((place(r, d, m + d) ^ resize(product, m + d)).named("total"), f));
    c.output("result", r);
    return c.finish();
}

const Registration registration({
    .name = "pb-digit-recursive",
    .op = "mul",
    .summary = "Digit-serial polynomial-basis multiplier on recursive cores",
    .source = sources::bernstein,
    .reconstructed = "Everything around the cores.",
    .parameters = {field_degree(), modulus(),
                   digit_size().by_default(
                       "⌈m/4⌉", [](const Params& p) { return ceil_div(p.integer("m"), 4); }),
                   recursive::core_level_limit(digit_bits), recursive::xor_weight(), core_stages(),
                   optimize().by_default(true).not_searched()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
