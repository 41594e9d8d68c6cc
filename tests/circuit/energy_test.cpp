#include "circuit/estimate/energy.hpp"

#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "circuit/estimate/cost.hpp"
#include "circuit/lanes/timed_engine.hpp"
#include "circuit/operations.hpp"
#include "circuit/passes/passes.hpp"

using namespace gfsim;
using namespace gfsim::circuit;

namespace {

const CellTechnology unit_delays{.delay_ns = {1, 1, 1, 1, 1}};

/// Every operation has the same operands.
Workload repeating(const Workload::Operands& operands, int interval_cycles) {
    return {[=](int count) { return std::vector(count, operands); }, interval_cycles - 1.0,
            1.0 * interval_cycles, 10 * interval_cycles};
}

Energy energy_with(const Block& block, const EnergyFigures& figures, const Workload& workload,
                   double period_ns = 0) {
    const Circuit circuit(share(block));
    return energy_of(measure_switching(LoweredCircuit(circuit), unit_delays, figures, workload),
                     figures, period_ns);
}

/// It keeps its operand in 16 flip-flops, and counts the 32 clocks of an operation in five.
Block holder() {
    Builder c("holder");
    const Register count = c.reg("count", 5);
    count.when(c.start(), c.constant(5, 0)).next(increment(count));
    c.output("y", c.reg("held", 16).when(c.start(), c.input("a", 16)));
    c.output("done", equals(count, 31));
    return c.finish();
}

}  // namespace

TEST_CASE("energy adds up outputs, input pins, clock pins and leakage") {
    Builder c("latch");
    const Register r = c.reg("r", 1);
    r.next(c.input("a", 1) ^ r);
    c.output("y", r);
    c.output("done", c.start());
    c.declare({.interval_cycles = 1});
    const EnergyFigures figures{.output_toggle_pj = {{.xor2 = 1}, 2},
                                .input_toggle_pj = {{.xor2 = 4}, 8},
                                .clock_pin_pj = 16,
                                .leakage_nw = {{.xor2 = 1000}, 3000}};
    // With `a` high, the register, its XOR gate and the port change at every edge.
    const Energy energy = energy_with(c.finish(), figures, repeating({{"a", Bits(1, 1)}}, 1), 125);
    CHECK(energy.clock_pj == 16);
    CHECK(energy.logic_pj == 1 + 2 + 4 + 8 + 8);
    CHECK(energy.glitch_pj == 0);
    CHECK(energy.leakage_pj == Approx(0.5));
    CHECK(energy.standard_error_pj == 0);
}

TEST_CASE("inputs that change at different times make a glitch, unless it is too short") {
    const int skew = GENERATE(0, 1, 2, 3, 255);
    const int least_pulse = GENERATE(1, 2, 3);
    Builder c("race");
    c.output("y", c.input("a", 1) ^ c.input("b", 1));
    const Circuit circuit(share(c.finish()));
    const FlatNetlist flat{LoweredCircuit(circuit)};
    std::vector<TimedEngine::Delay> delays(flat.net_count());
    delays[flat.inputs[1]].steps = skew;
    delays.back().least_pulse = least_pulse;
    TimedEngine engine(flat, delays);

    // In the first group three lanes see both change; in the last, two see only one.
    std::vector<TimedEngine::Lanes> after(flat.first_gate);
    after[flat.inputs[0]] = {0b111, 0, 0, 0};
    after[flat.inputs[1]] = {0b111, 0, 0, 0b11};
    engine.run(std::vector<TimedEngine::Lanes>(flat.first_gate), after);
    CHECK(engine.toggles().back().settled == TimedEngine::Counts{0, 0, 0, 2});
    CHECK(engine.toggles().back().all ==
          TimedEngine::Counts{skew >= least_pulse ? 6U : 0U, 0, 0, 2});
}

TEST_CASE("a sample of clocks gives every phase of an operation its share") {
    const Energy energy = energy_with(holder(), {.output_toggle_pj = {.flip_flop = 1}},
                                      repeating({{"a", Bits(16, 5)}}, 32));
    CHECK(energy.logic_pj == Approx(32 + 16 + 8 + 4 + 2).epsilon(0.01));
}

TEST_CASE("a clock gate takes the place of hold multiplexers, and of idle clock pulses") {
    const Block gated = clock_gated(holder());
    const auto cost_of = [](const Block& block) {
        return measure_cost(LoweredCircuit(Circuit(share(block))),
                            {.area_um2 = {.mux2 = 1}, .clock_gate_area_um2 = 3});
    };
    CHECK(cost_of(holder()).area_um2 == 16);
    CHECK(cost_of(gated).area_um2 == 3);
    CHECK(cost_of(gated).gates.mux_gates == 0);

    const EnergyFigures figures{.clock_pin_pj = 1, .clock_gate_pin_pj = 2, .gated_pulse_pj = 7};
    const Workload workload = repeating({{"a", Bits(16, 5)}}, 32);
    CHECK(energy_with(holder(), figures, workload).clock_pj == 21 * 32);
    CHECK(energy_with(gated, figures, workload).clock_pj == Approx((5 + 2) * 32 + 16 + 7));
}

TEST_CASE("energy is not measured if done never rises") {
    Workload workload = repeating({{"a", Bits(16)}}, 32);
    workload.max_latency_cycles = 20;
    CHECK_THROWS_AS(energy_with(holder(), {}, workload), CircuitError);
}
