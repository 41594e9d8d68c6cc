// Hybrid multiplier in a polynomial basis, for any modulus f; d is the paper's k.
// Bit i is the coefficient of x^i. B is taken d bits a clock, so the latency is q = ⌈m/d⌉.
//
//     A_j = x^j·A mod f        C ← (x^d·C mod f) + Σ b_j·A_j        B ← x^d·B, cut to q·d bits
//
// A_j is A_(j-1) rotated, but for one new bit at each middle term of f. The new bits are stored at
// load, which takes their XORs off the accumulator's path. From one middle term to the next, the
// A_j then form a Toeplitz matrix of stored bits.

#include "arch/architecture.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/timer.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// For each of the terms x^e in turn, bit e of A_(d-1) down to A_1.
Word new_bits(Word a, const Divisor& f, const std::vector<int>& terms, int d) {
    std::vector<int> sources;
    for (const int e : terms) {
        for (int j = d - 1; j > 0; --j) sources.push_back(j * a.width() + e);
    }
    return gather(concat(shifted_rows(a, f, d)), sources);
}

Block build(const Params& p) {
    const int m = p.integer("m");
    const int d = p.integer("d");
    const int q = ceil_div(m, d);
    const Divisor& f = p.modulus().exponents;
    const std::vector<int> terms(f.rbegin() + 1, f.rend() - 1);
    const int bands = static_cast<int>(terms.size());

    Builder c("pb_hybrid");
    const Timer timer(c, q);
    const Word a = c.input("a", m);
    const Register ra = c.reg("ra", m).on_start(a);
    const Register rb = c.reg("rb", q * d).on_start(resize(c.input("b", m), q * d));
    const Register rc = c.reg("rc", m).on_start(0);
    Word stored;
    if (d > 1) stored = c.reg("rows", bands * (d - 1)).on_start(new_bits(a, f, terms, d));

    const Word digit = rb.slice((q - 1) * d, d);
    const Word shifted = remainder(rc, f, d);
    std::vector<Word> sums;
    for (int i = 0; i < bands; ++i) {
        const int height = (i + 1 < bands ? terms[i + 1] : m + terms.front()) - terms[i];
        const auto band = [&](Word x) { return resize(rotate(x, -terms[i]), height); };
        const Word diagonals =
            stored ? concat({stored.slice(i * (d - 1), d - 1), band(ra)}) : band(ra);
        sums.push_back(toeplitz_product(diagonals, digit, band(shifted)));
    }
    rb.next(shift_up(rb, d));
    rc.next(rotate(concat(sums), terms.front()).named("total"));
    c.output("result", rc);
    return c.finish();
}

const Registration registration({
    .name = "pb-hybrid",
    .op = "mul",
    .summary = "Hybrid polynomial-basis multiplier, with its rows stored at load",
    .source = sources::choi,
    .reconstructed = "The datapath, from the paper's gate counts and delay; and the form for "
                     "moduli other than trinomials.",
    .parameters = {field_degree(), modulus(), digit_size()},
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
