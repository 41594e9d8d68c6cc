// A^P and A^P·B^Q on any multiplier, for any Gaussian normal basis. 0^0 = 1.
// Bit i is the coordinate of β^(2^i).
//
// A^P·B^Q is a product of N = m factors W_e, each a rotation of 1, A, B or D = A·B. A^P is the same
// with N = ⌈m/2⌉, B = rot(A, N) and the halves of P for exponents. A step is one multiplication,
// loaded in the clock in which the one before is done: S steps take S·(multiplier's + 1) - 1
// clocks.
//
//     scheme      multipliers     steps, with the one for D
//     serial      1               m + 1; for A^P, m steps of one bit each, and no D
//     hybrid      1, of A·B·C     1 + ⌊N/2⌋
//     chain       N               N + 1
//     array-1d    k               k + n
//     array-2d    k² + 1          2k + n

#include <fmt/core.h>

#include <algorithm>

#include "arch/blocks/array_shape.hpp"
#include "arch/blocks/power_factors.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/design.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

enum class Bases { one, two };

int factor_count(Bases bases, int m) {
    return bases == Bases::two ? m : ceil_div(m, 2);
}

Powers read_inputs(Builder& c, Bases bases, int m) {
    const Word a = c.input("a", m);
    if (bases == Bases::two) return {a, c.input("b", m), c.input("p", m), c.input("q", m)};
    const Word p = c.input("p", m);
    const int half = factor_count(bases, m);
    return {a, rotate(a, half), p.slice(0, half), place(p, -half, half), half};
}

/// Wang and Pei: C ← C·(rot(A, e) or 1), from C = 1.
void build_bit_serial(Builder& c, const BlockPtr& unit, int m) {
    const Word a = c.input("a", m);
    const Word p = c.input("p", m);
    const Child multiplier = c.instantiate("multiplier", unit);
    StepCounter steps(c, multiplier, m);
    const Word ready = steps.product_ready();
    steps.start_steps(ready);
    const Register ra = c.reg("ra", m).on_start(rotate(a, 1));
    const Register rp = c.reg("rp", m - 1).on_start(p.slice(1, m - 1));
    ra.when(ready, rotate(ra, 1));
    rp.when(ready, shift_down(rp, 1));

    const Section selectors(c, "selectors", Role::support);
    const Word one = c.ones(m);
    const Word bit = select(c.start(), p[0], rp[0]);
    multiplier.connect("a", select(c.start(), one, multiplier["result"]));
    multiplier.connect("b", select(bit, select(c.start(), a, ra), one));
    c.output("result", multiplier["result"]);
}

/// C ← W_e·W_(e+1)·C for odd e, from C = W_0.
void build_hybrid(Builder& c, const BlockPtr& unit, const Powers& in) {
    const int passes = std::max(1, in.p.width() / 2);
    const Child multiplier = c.instantiate("multiplier", unit);
    const Word product = multiplier["result"];
    StepCounter steps(c, multiplier, 1 + passes);
    steps.start_steps(steps.product_ready());
    const PowerFactors w(c, steps, in, product, 2, 2 * passes + 1);

    const Section multiplexers(c, "multiplexers", Role::support);
    const Word so_far = select(w.after_first_step(), w.at(0), product);
    multiplier.connect("a", select(c.start(), in.a, w.at(1)));
    multiplier.connect("b", select(c.start(), in.b, w.at(2)));
    multiplier.connect("c", select(c.start(), c.ones(in.a.width()), so_far));
    c.output("result", product);
}

struct Shape {
    int dimensions;
    int k;
    int passes;
};

/// Pass i multiplies together the factors W(i, j, z) = W_(i·K + j·k + z) of K = k or k² cells:
///
///     step i + j + z:    H_(j,z) ← H_(j,z-1)·W(i, j, z)    H_(j,0) = W(i, j, 0)
///     step i + j + k:    V_j ← V_(j-1)·H_(j,k-1)           V_(-1) = 1; only in two dimensions
///     step i + depth:    C ← C·(H_(0,k-1) or V_(k-1))      from C = 1
///
/// The last multiplier also makes D, in step 0. All of them start together, so its `done` serves.
void build_array(Builder& c, const BlockPtr& unit, const Powers& in, const Shape& shape) {
    const int k = shape.k;
    const int rows = shape.dimensions == 2 ? k : 1;
    const int cells = rows * k;
    const int depth = shape.dimensions * k;
    const Word one = c.ones(in.a.width());

    // First of all, so that an array of too many gates is refused before anything else grows.
    std::vector<Child> row_multipliers;
    for (int cell = 0; cell < cells; ++cell) {
        if (cell % k == 0) continue;
        row_multipliers.push_back(c.instantiate(fmt::format("h_{}_{}", cell / k, cell % k), unit));
    }
    const Child last = c.instantiate("accumulator", unit);
    StepCounter steps(c, last, depth + shape.passes);
    const Word ready = steps.product_ready();
    steps.start_steps(ready);
    const PowerFactors w(c, steps, in, last["result"], cells, cells * shape.passes);
    const auto times_on = [&](const Child& multiplier, Word a, Word b) {
        return multiplier.connect("start", ready).connect("a", a).connect("b", b)["result"];
    };

    const Section multiplexers(c, "multiplexers", Role::support);
    auto next_multiplier = row_multipliers.begin();
    Word v = one;
    for (int j = 0; j < rows; ++j) {
        const auto factor = [&](int z) {
            return w.at(std::int64_t{1 - j - std::max(z, 1)} * cells + j * k + z);
        };
        // Outside its passes a row is fed zero, which keeps its sums from switching.
        Word h = factor(0);
        if (k > 1) h = times(steps.during(fmt::format("row_{}_on", j), j, j + shape.passes - 1), h);
        for (int z = 1; z < k; ++z) h = times_on(*next_multiplier++, h, factor(z));
        v = shape.dimensions == 1 ? h : times_on(c.instantiate(fmt::format("v_{}", j), unit), h, v);
    }
    const Word so_far =
        select(steps.during("first_pass", depth - 1, depth - 1), one, last["result"]);
    last.connect("a", select(c.start(), in.a, v)).connect("b", select(c.start(), in.b, so_far));
    c.output("result", last["result"]);
}

bool is_array(const Params& p) {
    return p.text("scheme").starts_with("array");
}

int dimensions(const Params& p) {
    return p.text("scheme") == "array-2d" ? 2 : 1;
}

Block build(const Params& p, Bases bases) {
    const int m = p.integer("m");
    const int factors = factor_count(bases, m);
    const std::string& scheme = p.text("scheme");
    const BlockPtr unit = build_unit(p, "multiplier");

    Builder c(bases == Bases::one ? "exp" : "double_exp");
    c.start();
    if (scheme == "serial" && bases == Bases::one) {
        build_bit_serial(c, unit, m);
    } else if (scheme == "hybrid") {
        build_hybrid(c, unit, read_inputs(c, bases, m));
    } else {
        const Shape shape = is_array(p) ? Shape{dimensions(p), p.integer("k"), p.integer("n")}
                            : scheme == "chain" ? Shape{1, factors, 1}
                                                : Shape{1, 1, factors};
        build_array(c, unit, read_inputs(c, bases, m), shape);
    }
    return c.finish();
}

Parameter multiplier_for_scheme() {
    const auto is_hybrid = [](const Params& p) { return p.text("scheme") == "hybrid"; };
    Parameter multiplier = multiplier_unit().by_default(
        "gnb-dl-pipo; for scheme=hybrid, gnb-hybrid-double", [is_hybrid](const Params& p) {
            return std::string(is_hybrid(p) ? "gnb-hybrid-double" : "gnb-dl-pipo");
        });
    multiplier.choices = {"mul", "double_mul"};
    multiplier.unit_operation = [is_hybrid](const Params& p) {
        return is_hybrid(p) ? "double_mul" : "mul";
    };
    return multiplier;
}

std::vector<Parameter> parameters(Bases bases) {
    const std::string factors = bases == Bases::one ? "m/2" : "m";
    const ArrayWork work{
        "factors", fmt::format("ceil(sqrt({0})), or for array-2d ceil(cbrt({0}))", factors),
        [bases](const Params& p) { return factor_count(bases, p.integer("m")); }, dimensions};
    const std::string arrays = "scheme is array-1d or array-2d";
    return {field_degree(),
            basis_type(),
            choice("scheme", "how the multipliers are arranged",
                   {"serial", "hybrid", "chain", "array-1d", "array-2d"})
                .by_default(std::string("array-2d")),
            digit_size(),
            multiplier_for_scheme(),
            array_side(work, "cells in a row, and rows of array-2d").only_when(arrays, is_array),
            array_passes(work).only_when(arrays, is_array)};
}

constexpr const char* reconstructed =
    "The schedule of the arrays, their registers and the controller; and the serial, hybrid and "
    "chain schemes, which the paper uses as baselines.";

const Registration single_exponentiation({
    .name = "gnb-exp",
    .op = "pow",
    .summary = "Normal-basis exponentiation, on one multiplier or an array of them",
    .source = sources::azarderakhsh,
    .reconstructed = reconstructed,
    .parameters = parameters(Bases::one),
    .build = [](const Params& p) { return build(p, Bases::one); },
});

const Registration double_exponentiation({
    .name = "gnb-double-exp",
    .op = "double_pow",
    .summary = "Normal-basis double exponentiation, on one multiplier or an array of them",
    .source = sources::azarderakhsh,
    .reconstructed = reconstructed,
    .parameters = parameters(Bases::two),
    .build = [](const Params& p) { return build(p, Bases::two); },
});

}  // namespace
}  // namespace gfsim::arch
