#include <catch2/catch.hpp>
#include <cmath>

#include "circuit/estimate/cost.hpp"
#include "circuit/estimate/lut_packing.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "circuit/operations.hpp"
#include "circuit/verilog/verilog.hpp"

using namespace gfsim;
using namespace gfsim::circuit;

namespace {

std::pair<std::int64_t, int> packed(Builder& c, int lut_inputs) {
    const LutCount count = pack_luts(LoweredCircuit(Circuit(share(c.finish()))), lut_inputs);
    return {count.luts, count.levels};
}

Cost cost_of(Builder& c, const CellTechnology& technology) {
    return measure_cost(LoweredCircuit(Circuit(share(c.finish()))), technology);
}

Word parity(Word x) {
    std::vector<Word> bits(x.width());
    for (int i = 0; i < x.width(); ++i) bits[i] = x[i];
    return sum(bits);
}

}  // namespace

TEST_CASE("a tree of 16 inputs takes five four-input tables in two levels") {
    Builder c("tree");
    c.output("y", ~parity(c.input("a", 16)));
    CHECK(packed(c, 4) == std::pair<std::int64_t, int>{5, 2});
}

TEST_CASE("a table takes in shared logic, also from another block") {
    Builder inner("pair");
    inner.output("y", parity(inner.input("a", 2)));
    Builder c("shared");
    const Word common =
        c.instantiate("pair", share(inner.finish())).connect("a", c.input("a", 2))["y"];
    c.output("y", times(common, c.input("b", 8)) ^ c.input("c", 8));
    CHECK(packed(c, 4) == std::pair<std::int64_t, int>{8, 1});
}

TEST_CASE("holding and clearing a register cost no tables, and choosing its value does") {
    const bool has_two_sources = GENERATE(false, true);
    Builder c("bank");
    const Register r = c.reg("r", 8).reset_to(0x0f).when(c.input("load", 1), c.input("a", 8));
    if (has_two_sources) r.when(c.input("other", 1), c.input("b", 8));
    c.output("y", r);
    CHECK(packed(c, 4).first == (has_two_sources ? 8 : 0));
}

TEST_CASE("a late input skips a chain of multiplexers") {
    Builder c("chain");
    const Word s = c.input("s", 3);
    const Word late = select(s[2], c.input("a", 8), c.input("b", 8));
    c.output("late", late);
    c.output("y", select(s[0], c.input("c", 8), select(s[1], late, c.input("d", 8))));
    CHECK(packed(c, 4) == std::pair<std::int64_t, int>{3 * 8, 2});
}

TEST_CASE("a chain of multiplexers is cheaper than as many single ones") {
    Builder c("chain");
    const Word s = c.input("s", 3);
    const Word a = c.input("a", 3);
    c.output("chained", select(s[0], a[0], select(s[1], a[1], a[2])));
    c.output("alone", select(s[2], a[0], a[1]));
    const CellTechnology technology{.area_um2 = {.mux2 = 8},
                                    .delay_ns = {.mux2 = 8},
                                    .inner_area = {.mux = 0.5},
                                    .inner_delay = {.mux = 0.75}};
    const Cost cost = cost_of(c, technology);
    CHECK(cost.area_um2 == 4 + 4 + 8);
    CHECK(cost.cpd_ns == 6 + 6);
}

TEST_CASE("a chain of multiplexers goes on across a block's boundary") {
    Builder inner("last");
    inner.output("y", inner.reg("r", 1).next(
                          select(inner.input("s", 1), inner.input("a", 1), inner.input("b", 1))));
    Builder c("chain");
    const Word x = c.input("x", 5);
    c.output("y", c.instantiate("last", share(inner.finish()))
                      .connect("s", x[0])
                      .connect("a", x[1])
                      .connect("b", select(x[2], x[3], x[4]))["y"]);
    const Cost cost = cost_of(c, {.area_um2 = {.mux2 = 8},
                                  .delay_ns = {.mux2 = 8},
                                  .inner_area = {.mux = 0.5},
                                  .inner_delay = {.mux = 0.75}});
    CHECK(cost.area_um2 == 4 + 4);
    CHECK(cost.cpd_ns == 6 + 6);
}

TEST_CASE("a buffer tree serves its most urgent load first") {
    const bool ends_in_register = GENERATE(false, true);
    Builder c("broadcast");
    const Word enable = c.input("enable", 1);
    c.output("x", times(enable, c.input("a", 31)));
    const Word y = times(enable ^ c.input("other", 1), c.input("b", 64));
    c.output("y", ends_in_register ? Word(c.reg("r", 64).next(y)) : y);
    const Cost cost = cost_of(
        c, {.delay_ns = {.and2 = 10, .xor2 = 100}, .fan_out_delay_ns = 1, .buffer_area_um2 = 1});
    CHECK(cost.area_um2 == 32 + 64);
    CHECK(cost.blocks.back().name == "buffers");
    CHECK(cost.cpd_ns == Approx(100 + 6 + 10));
}

TEST_CASE("a load that can wait for one doubling counts half") {
    Builder c("broadcast");
    const Word enable = c.input("enable", 1);
    c.output("x", times(enable, c.input("a", 8)) ^ c.input("c", 8));
    c.output("y", times(enable, c.input("b", 16)));
    const Cost cost = cost_of(c, {.delay_ns = {.and2 = 10, .xor2 = 1}, .fan_out_delay_ns = 1});
    CHECK(cost.cpd_ns == Approx(std::log2(8 + 16 / 2) + 10 + 1));
}

TEST_CASE("a gate's delay grows with its load, up to the limit that calls for buffers") {
    const auto [loads, cpd_ns, buffers_um2] =
        GENERATE(table<int, double, double>({{1, 2, 0}, {4, 8, 0}, {8, 8 / 2 + 100 * 2, 16 / 4}}));
    Builder c("loaded");
    c.output("y", times(c.input("a", 1) ^ c.input("b", 1), c.input("c", loads)));
    const Cost cost = cost_of(c, {.fan_out_delay_ns = 100,
                                  .buffer_area_um2 = 1,
                                  .load = {.input_pf = {{.and2 = 2, .xor2 = 4}},
                                           .limit_pf = {{.xor2 = 8}},
                                           .delay_ns_per_pf = {{.xor2 = 1}}}});
    CHECK(cost.cpd_ns == cpd_ns);
    CHECK(cost.area_um2 == buffers_um2);
}

TEST_CASE("an XOR input too small for a float still gives numbers") {
    Builder c("tiny");
    c.output("y", times(c.input("a", 1), c.input("b", 4)));
    const Cost cost = cost_of(c, {.fan_out_delay_ns = 1,
                                  .buffer_area_um2 = 1,
                                  .load = {.input_pf = {{.and2 = 1, .xor2 = 1e-60}}}});
    CHECK(std::isfinite(cost.area_um2));
    CHECK(std::isfinite(cost.cpd_ns));
}

TEST_CASE("a loaded XOR gate is enlarged only near the critical path") {
    const bool has_longer_path = GENERATE(false, true);
    Builder c("sized");
    c.output("y", times(c.input("a", 1) ^ c.input("b", 1), c.input("c", 4)));
    if (has_longer_path) c.output("z", parity(c.input("d", 8)));
    const Cost cost = cost_of(
        c, {.delay_ns = {.xor2 = 1}, .sizing_area_um2 = 10, .load = {.limit_pf = {{.xor2 = 9}}}});
    CHECK(cost.area_um2 == (has_longer_path ? 0 : 10 * (4 - 1)));
}

TEST_CASE("Verilog joins the latest term of a sum last") {
    Builder c("late");
    const Word a = c.input("a", 4);
    const Word b = c.input("b", 4);
    c.output("y", sum({(a & b).named("late"), a, b}));
    CHECK_THAT(print_verilog(c.finish(), "top"), Catch::Contains("late ^ (a ^ b)"));
}

TEST_CASE("terms cancel in a long division, which keeps its counts as described") {
    // Modulo the polynomial of all ones, x^11 is 1: no bit of a remainder has more than 3 terms.
    Builder c("division");
    c.output("y", remainder(c.input("a", 19), {10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}));
    const Circuit circuit(share(c.finish()));
    const LoweredCircuit lowered(circuit);
    CellTechnology technology;
    technology.delay_ns.xor2 = 1;
    const Cost cost = measure_cost(lowered, technology);
    CHECK(cost.gates.xor_gates == count_gates(lowered).gates.xor_gates);
    CHECK(cost.core_xor_levels == count_gates(lowered).core_xor_levels);
    CHECK(cost.cpd_ns < cost.core_xor_levels);
}
