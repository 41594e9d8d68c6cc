// The pairing accelerator and its extension-field multiplier: known answers, clocks and sizes.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "arch/design.hpp"
#include "arith/pairing.hpp"
#include "base/integers.hpp"
#include "circuit/estimate/cost.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using models::Values;
using std::to_string;

namespace {

constexpr std::int64_t max_clocks = 1'000'000;

arch::Design pairing(int m, int d, arch::Settings settings) {
    settings.insert({{"m", to_string(m)}, {"d", to_string(d)}});
    return arch::resolve("pairing", settings);
}

/// Runs one random operation, checks it, and returns its latency.
std::int64_t checked_latency(const arch::Design& design, models::Core& core) {
    CAPTURE(design.to_string());
    const models::Reference reference = models::reference_for(design);
    models::Generator generator(1);
    const Values inputs = reference.random_inputs(generator);
    const auto outcome = core.run(inputs, reference.max_latency_cycles);
    CHECK(outcome.outputs == reference.compute(inputs));
    return outcome.latency_cycles;
}

std::int64_t checked_latency(const arch::Design& design) {
    models::Core core(design);
    return checked_latency(design, core);
}

}  // namespace

TEST_CASE("the pairing vectors pass through the accelerator") {
    const std::string algorithm = GENERATE("1", "2");
    const auto [lanes, lean] = GENERATE(table<std::string, std::string>({{"6", "0"}, {"3", "1"}}));
    const nlohmann::json vectors = test::load_data("vectors-pairing.json")["vectors"];
    REQUIRE(vectors.size() == 102);
    std::map<std::string, std::unique_ptr<models::Core>> cores;
    for (const nlohmann::json& vector : vectors) {
        const int m = vector["m"];
        const arch::Design design =
            pairing(m, std::min(32, m / 2),
                    {{"poly", arith::Modulus{vector["poly"].get<std::vector<int>>()}.to_string()},
                     {"b", vector["b"].dump()},
                     {"algorithm", algorithm},
                     {"lanes", lanes},
                     {"lean", lean}});
        auto& core = cores[design.to_string()];
        if (!core) core = std::make_unique<models::Core>(design);
        Values inputs;
        for (const auto& [port, hex] : vector["inputs"].items()) {
            inputs[port] = Bits::from_hex(hex.get<std::string>(), m);
        }
        const Values outputs = core->run(inputs, max_clocks).outputs;
        CAPTURE(design.to_string(), vector["note"]);
        for (int i = 0; i < 4; ++i)
            CHECK(outputs.at("c" + to_string(i)).to_hex() ==
                  vector["result"][i].get<std::string>());
    }
}

TEST_CASE("both algorithms give the Tate pairing for every odd m up to 33, and both b") {
    for (int m = 3; m <= 33; m += 2) {
        for (int bits = 0; bits < 8; ++bits) {
            checked_latency(pairing(m, 1 + (m + bits) % m,
                                    {{"b", to_string(bits & 1)},
                                     {"algorithm", to_string(1 + (bits >> 1 & 1))},
                                     {"lean", to_string(bits >> 2)},
                                     {"lanes", m % 3 == 0 ? "3" : "6"},
                                     {"squarers", to_string(1 + m % 5)}}));
        }
    }
}

TEST_CASE("the accelerator's pairing is bilinear and not degenerate") {
    const arch::Design design = pairing(239, 32, {{"algorithm", GENERATE("1", "2")}});
    const arith::TatePairing tate(models::field_of(design.params), true);
    models::Core core(design);
    const auto pair = [&](const arith::Point& p, const arith::Point& q) {
        const Values c =
            core.run({{"px", p.x}, {"py", p.y}, {"qx", q.x}, {"qy", q.y}}, max_clocks).outputs;
        return arith::Quartic{c.at("c0"), c.at("c1"), c.at("c2"), c.at("c3")};
    };
    models::Generator generator(2);
    const arith::Point p = tate.curve().random_point(generator);
    const arith::Point q = tate.curve().random_point(generator);
    const arith::Quartic value = pair(p, q);
    CHECK(value != tate.extension().one());
    CHECK(pair(tate.curve().multiply(Bits(8, 13), p), tate.curve().multiply(Bits(8, 7), q)) ==
          tate.extension().power(value, Bits(8, 91)));
}

TEST_CASE("the pairing takes the clocks of its schedule") {
    const auto [algorithm, m, d, clocks, lean_clocks] =
        GENERATE(table<std::string, int, int, int, int>({{"1", 239, 16, 4712, 4543},
                                                         {"1", 239, 32, 2755, 2669},
                                                         {"1", 283, 16, 6394, 6195},
                                                         {"1", 283, 32, 3526, 3423},
                                                         {"2", 239, 16, 2804, 2635},
                                                         {"2", 283, 16, 3710, 3511}}));
    // The schedule's last clock is the one in which `done` is high, which latency leaves out.
    CHECK(checked_latency(pairing(m, d, {{"algorithm", algorithm}})) + 1 == clocks);
    CHECK(checked_latency(pairing(m, d, {{"algorithm", algorithm}, {"lean", "true"}})) + 1 ==
          lean_clocks);
}

TEST_CASE("overhead and three lanes lengthen each of the m + 2 rounds") {
    const std::int64_t plain = checked_latency(pairing(17, 4, {}));
    CHECK(checked_latency(pairing(17, 4, {{"overhead", "3"}})) == plain + 19);
    CHECK(checked_latency(pairing(17, 4, {{"overhead", "40"}})) == plain + 19 * 38);
    CHECK(checked_latency(pairing(17, 4, {{"lanes", "3"}})) == plain + 19 * 5);
}

TEST_CASE("the pairing's clocks are told by phase and by unit") {
    const arch::Design design = pairing(239, 16, {});
    models::Core core(design);
    checked_latency(design, core);
    std::map<std::string, std::int64_t> counts;
    const auto& probes = core.circuit().top().probes;
    for (int i = 0; i < probes.size(); ++i) counts[probes[i].name] = core.probe_count(i);
    CHECK(counts == decltype(counts){{"loop", 1 + 239 * 17},
                                     {"inversion", 67 + 12 * 30},
                                     {"final_exponentiation", 2 * 17 + 3 * 62},
                                     {"ca", 241 * 16},
                                     {"multiplier_1", 238 * 16},
                                     {"multiplier_2", 3 * 61},
                                     {"inverter", 66 + 12 * 30}});
}

TEST_CASE("the lean accelerator is the smaller") {
    const std::string algorithm = GENERATE("1", "2");
    const auto gates = [&](const char* lean) {
        const arch::Design design = pairing(79, 8, {{"algorithm", algorithm}, {"lean", lean}});
        return circuit::measure_cost(circuit::LoweredCircuit(circuit::Circuit(arch::build(design))),
                                     {})
            .gates.total();
    };
    CHECK(gates("true") < gates("false"));
}

TEST_CASE("the extension-field multiplier has the registers of Shu, Kwon and Gaj's Table II") {
    const auto [m, terms] = GENERATE(table<int, int>({{239, 3}, {283, 5}}));
    const int d = GENERATE(4, 16);
    const bool six = GENERATE(true, false);
    const int n = d * ceil_div(m, d);
    const arch::Design design = arch::resolve(
        "pairing-ca", {{"m", to_string(m)}, {"d", to_string(d)}, {"lanes", six ? "6" : "3"}});
    CAPTURE(design.to_string());
    models::Core core(design);
    CHECK(checked_latency(design, core) == (six ? 1 : 2) * n / d);
    const circuit::GateCounts gates =
        circuit::measure_cost(circuit::LoweredCircuit(core.circuit()), {}).core_gates;
    CHECK(gates.flip_flops == (six ? 6 * n + 9 * m : 3 * n + 8 * m));
    CHECK(gates.and_gates == (six ? 6 * m * d + 4 * m : 3 * m * d + 7 * m));
    CHECK(gates.xor_gates == (six ? 6 * m * d + (terms - 2) * (9 * d - 3) + 13 * m
                                  : 3 * m * d + (terms - 2) * (6 * d - 3) + 11 * m));
}

TEST_CASE("pairings that make no sense are refused by name") {
    CHECK_THROWS_WITH(pairing(16, 4, {}), Catch::Contains("needs an odd m"));
    CHECK_THROWS_WITH(pairing(17, 4, {{"lanes", "4"}}), Catch::Contains("neither 6 nor 3"));
    CHECK_THROWS_WITH(pairing(17, 4, {{"d3", "18"}}), Catch::Contains("d3=18 is more than m"));
    CHECK_THROWS_WITH(parse_inputs(models::find_operation("pairing"),
                                   models::reference_for(pairing(17, 4, {{"b", "0"}})),
                                   {{"px", "0"}, {"py", "0"}, {"qx", "0"}, {"qy", "2"}}),
                      Catch::Contains("(qx, qy) is not on the curve"));
}
