#include <catch2/catch.hpp>
#include <cmath>

#include "base/errors.hpp"
#include "circuit/engine/word_engine.hpp"
#include "circuit/estimate/cost.hpp"
#include "circuit/gates/flat_netlist.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "circuit/operations.hpp"
#include "circuit/verilog/verilog.hpp"

using namespace gfsim;
using namespace gfsim::circuit;

namespace {

CellTechnology unit_technology() {
    CellTechnology technology;
    technology.area_um2 = {1, 2, 1, 1, 3};
    technology.flip_flop_area_um2 = 5;
    technology.delay_ns = {1, 1, 1, 1, 1};
    return technology;
}

Cost cost_in_units(Builder& c) {
    return measure_cost(LoweredCircuit(Circuit(share(c.finish()))), unit_technology());
}

Bits evaluate(Builder& c, Word result, const std::vector<Bits>& inputs) {
    c.output("y", result);
    const Circuit circuit(share(c.finish()));
    WordEngine engine(circuit);
    for (int i = 0; i < inputs.size(); ++i) engine.set_input(i, inputs[i]);
    return engine.output(0);
}

}  // namespace

TEST_CASE("operations mean what they say") {
    Builder c("example");
    const Word x = c.input("x", 8);
    const auto on = [&](Word result, unsigned value) {
        return evaluate(c, result, {Bits(8, value)}).to_hex();
    };
    SECTION("rotate") {
        CHECK(on(rotate(x, 3), 0xa1) == "0xd");
    }
    SECTION("concat") {
        CHECK(on(concat({x.slice(4, 4), c.zeros(4), x[0]}), 0xa1) == "0x10a");
    }
    SECTION("gather") {
        CHECK(on(gather(x, {7, -1, 0, 1}), 0x81) == "0x5");
    }
    SECTION("increment") {
        CHECK(on(increment(x), 0xff) == "0x0");
    }
    SECTION("less") {
        CHECK(on(less_than(x, c.constant(8, 0x80)), 0x7f) == "0x1");
    }
    SECTION("remainder") {
        CHECK(on(remainder(x, {8, 4, 3, 1, 0}, 1), 0x80) == "0x1b");
    }
    SECTION("carry-less") {
        CHECK(on(carryless_product(x, c.constant(8, 0x83)), 0x57) == "0x2b79");
    }
    SECTION("Toeplitz") {
        CHECK(on(toeplitz_product(x, c.constant(3, 1)), 0xb4) == "0x2d");
    }
    SECTION("pick") {
        CHECK(on(pick(x.slice(0, 2), {c.zeros(8), c.ones(8), x}), 0x42) == "0x42");
    }
}

TEST_CASE("constants fold, and unused gates and flip-flops are dropped") {
    Builder c("example");
    const Word a = c.input("a", 4);
    const Word masked = a & c.constant(4, 0b0011);
    c.output("y", c.reg("r", 4).next(masked ^ c.input("b", 4)).slice(1, 3));
    const Cost cost = cost_in_units(c);
    CHECK(cost.gates.and_gates == 0);
    CHECK(cost.gates.xor_gates == 1);
    CHECK(cost.gates.flip_flops == 3);
}

TEST_CASE("identical gates are counted twice, but take area once") {
    Builder c("example");
    const Word a = c.input("a", 3);
    const Word b = c.input("b", 3);
    c.output("y", concat({a ^ b, b ^ a}));
    const Cost cost = cost_in_units(c);
    CHECK(cost.gates.xor_gates == 6);
    CHECK(cost.area_um2 == 3 * 2);
}

TEST_CASE("support gates add to the critical path but not to the core's") {
    Builder c("example");
    const Register r = c.reg("r", 1).on_start(c.input("a", 1));
    const Word late = (r & c.input("b", 1)) ^ c.input("c", 1);
    r.next(sum({late, c.input("d", 1), c.input("e", 1)}).named("total"));
    c.output("y", r);
    const Cost cost = cost_in_units(c);
    CHECK(cost.core_gates.mux_gates == 0);
    CHECK(cost.gates.mux_gates == 1);
    CHECK(cost.core_and_levels == 1);
    CHECK(cost.core_xor_levels == 2);
    CHECK(cost.cpd_ns == 4);
    REQUIRE(cost.critical_path.size() == 5);
    CHECK(cost.critical_path[3].signal == "total");
    CHECK(cost.critical_path[4].signal == "r_next");
}

TEST_CASE("a path is timed across blocks, with the fan-out of all instances") {
    Builder inner("stage");
    inner.output("y", inner.input("a", 1) ^ inner.input("b", 1));
    const BlockPtr stage = share(inner.finish());

    Builder c("chain");
    const Word b = c.input("b", 1);
    Word value = c.input("a", 1);
    for (int i = 0; i < 4; ++i) {
        value =
            c.instantiate("s" + std::to_string(i), stage).connect("a", value).connect("b", b)["y"];
    }
    c.output("y", c.instantiate("tied", stage).connect("a", value).connect("b", c.zeros(1))["y"]);
    const Circuit circuit(share(c.finish()));
    const LoweredCircuit lowered(circuit);
    CHECK(lowered.variants().size() == 3);

    CellTechnology technology = unit_technology();
    technology.fan_out_delay_ns = 0.25;
    technology.register_overhead_ns = 10;
    const Cost cost = measure_cost(lowered, technology);
    CHECK(cost.gates.xor_gates == 4);
    CHECK(cost.critical_path.front().signal == "b");
    CHECK(cost.critical_path.front().fan_out == 4);
    CHECK(cost.critical_path.back().signal == "s3.y");
    // Each stage can wait four doublings longer for `b` than the one before it.
    CHECK(cost.cpd_ns == Approx(10 + 0.25 * std::log2(1 + 0x1p-4 + 0x1p-8 + 0x1p-12) + 4));
}

TEST_CASE("a held input gets a support register when its block stands alone") {
    Builder c("example");
    c.output("y", ~c.held(c.input("a", 4)));
    const Circuit circuit(share(standalone(c.finish())));
    const Cost cost = measure_cost(LoweredCircuit(circuit), unit_technology());
    CHECK(cost.gates.flip_flops == 4);
    CHECK(cost.core_gates.flip_flops == 0);

    WordEngine engine(circuit);
    for (const int start : {1, 0}) {
        engine.set_input(circuit.top().input_index("a"), Bits(4, start == 1 ? 0x3 : 0xe));
        engine.set_input(circuit.top().input_index("start"), Bits(1, start));
        engine.step();
    }
    CHECK(engine.output(0) == Bits(4, 0xc));
}

TEST_CASE("a repeated block is printed once, under the design's own prefix") {
    Builder inner("stage");
    inner.output("reg", ~inner.input("wire", 2));
    const BlockPtr stage = share(inner.finish());
    Builder c("pair");
    const Word middle = c.instantiate("first", stage).connect("wire", c.input("a", 2))["reg"];
    c.output("y", c.instantiate("second", stage).connect("wire", middle)["reg"]);
    const Block top = c.finish();

    const std::string text = print_verilog(top, "mine");
    CHECK(text.find("module mine__stage ") == text.rfind("module mine__stage"));
    CHECK_THAT(text,
               Catch::Contains("module mine__stage (") && Catch::Contains("mine__stage u_second"));
    CHECK_THAT(text, Catch::Contains("assign \\reg  = "));
    for (const char* name : {"", "1st", "module", "a;b", "a\nb"}) {
        CHECK_THROWS_AS(print_verilog(top, name), BadInput);
    }
}
