// Clocks, steps and multipliers of the inverters and of exponentiation, against the papers.

#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;
using Catch::Contains;
using test::measure;
using test::Measured;

namespace {

double mean_almost_inverse_clocks(int m, int w, int operands) {
    const arch::Design design =
        arch::resolve("pb-almost-inverse", {{"m", std::to_string(m)}, {"w", std::to_string(w)}});
    const models::Reference reference = models::reference_for(design);
    models::Generator generator(1);
    models::Core core(design);
    double clocks = 0;
    for (int i = 0; i < operands; ++i) {
        clocks += core.run(reference.random_inputs(generator), 2 * m - 2).latency_cycles;
    }
    return clocks / operands;
}

}  // namespace

TEST_CASE("the almost-inverse inverter at m=233 takes the clocks of its algorithm") {
    const auto [w, clocks] = GENERATE(table<int, double>(
        {{1, 384.6}, {2, 256.4}, {3, 219.9}, {4, 205.2}, {8, 193.2}, {233, 192.5}}));
    CAPTURE(w);
    CHECK(mean_almost_inverse_clocks(233, w, 300) == Approx(clocks).margin(2));
}

TEST_CASE("the almost-inverse inverter inverts all of the AES field in 1 to 2m - 2 clocks") {
    const std::string w = GENERATE("1", "2", "3", "8");
    const arch::Design design = arch::resolve("pb-almost-inverse", {{"m", "8"}, {"w", w}});
    const models::Reference reference = models::reference_for(design);
    models::Core core(design);
    for (int a = 1; a < 256; ++a) {
        CAPTURE(w, a);
        const models::Values inputs{{"a", Bits(8, a)}};
        const models::Core::Outcome outcome = core.run(inputs, 14);
        CHECK(outcome.outputs == reference.compute(inputs));
        CHECK(outcome.latency_cycles >= 1);
    }
    CHECK(core.run({{"a", Bits(8)}}, 14).latency_cycles == 1);
}

TEST_CASE("the comparator sets the almost-inverse inverter's clock period") {
    const circuit::Circuit circuit(arch::build(arch::resolve("pb-almost-inverse", {{"m", "233"}})));
    // With an XOR as fast as an OR, the test for the end would be just as long.
    const circuit::Cost cost =
        circuit::measure_cost(circuit::LoweredCircuit(circuit), {.delay_ns = {1, 2, 1, 1, 1}});
    CHECK(cost.core_gates.and_gates == 2 * 233);
    CHECK(cost.core_gates.xor_gates == 2 * 233 + 1);
    CHECK(std::ranges::count(cost.critical_path, "u_below_v", &circuit::PathStep::signal) >=
          ceil_log2(233));
}

TEST_CASE("Itoh-Tsujii at m=233 does 10 multiplications, in 30 clocks with their loads") {
    const auto [d, clocks] = GENERATE(table<int, int>({{117, 30}, {59, 50}}));
    const Measured inverter = measure("gnb-itoh-tsujii", 233, d, {{"multiplier", "onb2-hybrid"}});
    CHECK(inverter.multipliers == 1);
    CHECK(inverter.multiplication_steps == 10);
    CHECK(inverter.latency + 1 == clocks);
}

TEST_CASE("Itoh-Tsujii in a polynomial basis spends one clock on each K squarings") {
    const auto [m, squarings] =
        GENERATE(table<int, std::vector<int>>({{3, std::vector{1}},
                                               {17, {1, 2, 4, 8}},
                                               {239, {1, 1, 3, 1, 7, 14, 1, 29, 1, 59, 1, 119}},
                                               {283, {1, 2, 4, 8, 1, 17, 1, 35, 70, 1, 141}}}));
    for (const int squarers : {1, 3, 4, 8}) {
        CAPTURE(m, squarers);
        std::int64_t clocks = 0;
        for (const int j : squarings) clocks += ceil_div(j, squarers) + ceil_div(m, 3);
        const Measured inverter =
            measure("pb-itoh-tsujii", m, 3, {{"squarers", std::to_string(squarers)}});
        CHECK(inverter.multiplication_steps == std::ssize(squarings));
        CHECK(inverter.latency + 1 == clocks);
    }
}

TEST_CASE("both Itoh-Tsujii inverters map 0 to 0") {
    const std::string name = GENERATE("pb-itoh-tsujii", "gnb-itoh-tsujii");
    for (const int m : {2, 3, 23}) {
        models::Core core(arch::resolve(name, {{"m", std::to_string(m)}}));
        CHECK(core.run({{"a", Bits(m)}}, 1000).outputs.at("result").is_zero());
    }
}

TEST_CASE("a restart in any clock is not confused by a pipelined multiplier's old product") {
    const arch::Design design = arch::resolve(
        "pb-itoh-tsujii", {{"m", "23"}, {"multiplier", "pb-mastrovito"}, {"squarers", "2"}});
    const models::Reference reference = models::reference_for(design);
    const models::Values inputs{{"a", Bits(23, 0x12345)}};
    models::Core core(design);
    const std::int64_t latency = core.run(inputs, 100).latency_cycles;
    for (int clocks = 0; clocks <= latency; ++clocks) {
        CAPTURE(clocks);
        core.set_inputs({{"a", Bits(23, 0x777)}});
        for (int edge = 0; edge <= clocks; ++edge) core.clock(edge == 0);
        const models::Core::Outcome outcome = core.run(inputs, 100);
        CHECK(outcome.latency_cycles == latency);
        CHECK(outcome.outputs == reference.compute(inputs));
    }
}

TEST_CASE("every scheme at m=409 has the multipliers and steps of Azarderakhsh's table") {
    const auto [name, scheme, multipliers, steps] =
        GENERATE(table<std::string, std::string, int, int>({
            {"gnb-exp", "serial", 1, 409},
            {"gnb-exp", "hybrid", 1, 103},
            {"gnb-exp", "chain", 205, 206},
            {"gnb-exp", "array-1d", 15, 30},
            {"gnb-exp", "array-2d", 37, 18},
            {"gnb-double-exp", "serial", 1, 410},
            {"gnb-double-exp", "hybrid", 1, 205},
            {"gnb-double-exp", "chain", 409, 410},
            {"gnb-double-exp", "array-1d", 21, 42},
            {"gnb-double-exp", "array-2d", 65, 24},
        }));
    CAPTURE(name, scheme);
    const Measured array = measure(name, 409, 32, {{"scheme", scheme}});
    const int clocks_per_step = ceil_div(409, 32) + (scheme == "hybrid" ? 2 : 1);
    CHECK(array.multipliers == multipliers);
    CHECK(array.multiplication_steps == steps);
    CHECK(array.latency + 1 == steps * clocks_per_step);
}

TEST_CASE("the paper's own design is a 2-D array of whole 2-D systolic multipliers") {
    const Measured one = measure("gnb-systolic-2d", 409, 16);
    const Measured array = measure("gnb-double-exp", 409, 16, {{"multiplier", "gnb-systolic-2d"}});
    CHECK(array.core_gates.and_gates == 65 * one.core_gates.and_gates);
    CHECK(array.core_gates.xor_gates == 65 * one.core_gates.xor_gates);
    CHECK(array.latency + 1 == 24 * (one.latency + 1));
}

TEST_CASE("the paper's Example 1 gives the right power in every scheme") {
    const std::string scheme = GENERATE("serial", "hybrid", "chain", "array-1d", "array-2d");
    models::Core core(arch::resolve("gnb-exp", {{"m", "17"}, {"scheme", scheme}}));
    const models::Values inputs{{"a", Bits(17, 1)}, {"p", Bits(17, 104853)}};
    CHECK(core.run(inputs, 1000).outputs.at("result").to_hex() == "0xa7d8");
}

TEST_CASE("k and n shape an array, and either gives the other") {
    const Measured narrow = measure("gnb-double-exp", 23, {{"k", "2"}});
    CHECK(narrow.multipliers == 5);
    CHECK(narrow.multiplication_steps == 4 + 6);
    const Measured wide = measure("gnb-exp", 23, {{"scheme", "array-1d"}, {"n", "2"}});
    CHECK(wide.multipliers == 6);
    CHECK(wide.multiplication_steps == 6 + 2);
    CHECK_THROWS_WITH(measure("gnb-exp", 23, {{"k", "2"}, {"n", "2"}}),
                      Contains("n of at least 3"));
    CHECK_THROWS_WITH(measure("gnb-exp", 23, {{"scheme", "chain"}, {"k", "2"}}),
                      Contains("only when scheme is array-1d or array-2d"));
    CHECK_THROWS_WITH(measure("gnb-exp", 409, {{"k", "409"}, {"n", "409"}}),
                      Contains("10^8 gates"));
}

TEST_CASE("an unsuitable multiplier is refused, with those that would do") {
    CHECK_THROWS_WITH(measure("gnb-exp", 17, {{"multiplier", "pb-hybrid"}}),
                      Contains("normal basis") && Contains("gnb-dl-pipo"));
    CHECK_THROWS_WITH(measure("pb-itoh-tsujii", 17, {{"multiplier", "gnb-dl-pipo"}}),
                      Contains("polynomial basis") && Contains("pb-karatsuba"));
    CHECK_THROWS_WITH(measure("gnb-exp", 17, {{"scheme", "hybrid"}, {"multiplier", "gnb-dl-pipo"}}),
                      Contains("gnb-hybrid-double"));
    CHECK_THROWS_WITH(
        measure("pb-itoh-tsujii", 17, {{"multiplier", "pb-toeplitz"}, {"multiplier.shift", "3"}}),
        Contains("spb_mul"));
}
