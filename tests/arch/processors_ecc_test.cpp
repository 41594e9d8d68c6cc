// The curve processor: known answers, special cases, clocks, and the sequencer under it.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "arch/curve_parameters.hpp"
#include "arch/design.hpp"
#include "arch/processor/list_scheduler.hpp"
#include "arch/processor/sequencer.hpp"
#include "arch/programs/point_formulas.hpp"
#include "base/errors.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using models::Values;

namespace {

struct Processor {
    explicit Processor(const arch::Settings& settings)
        : design(arch::resolve("ecc", settings)),
          reference(models::reference_for(design)),
          core(design) {}

    /// Inputs that are left out take their defaults. All values are in the polynomial basis.
    models::Core::Outcome run(Values inputs) {
        inputs.insert(reference.default_inputs.begin(), reference.default_inputs.end());
        auto outcome = core.run(in_datapath(reference, inputs), reference.max_latency_cycles);
        for (auto& [port, value] : outcome.outputs) value = reference.from_datapath(port, value);
        return outcome;
    }

    /// Returns the latency.
    std::int64_t check(const Values& inputs) {
        const auto outcome = run(inputs);
        if (outcome.outputs != reference.compute(inputs)) {
            FAIL(design.to_string() << " is wrong for k=" << inputs.at("k")
                                    << " px=" << inputs.at("px") << " py=" << inputs.at("py"));
        }
        return outcome.latency_cycles;
    }

    arch::Design design;
    models::Reference reference;
    models::Core core;
};

/// Every scalar with every finite point, and so every special case that the curve has.
std::set<std::int64_t> check_exhaustively(Processor& processor) {
    const arith::Curve curve = arch::curve_of(processor.design.params);
    const int m = curve.field().degree();
    std::set<std::int64_t> latencies;
    for (unsigned xy = 0; xy < 1U << 2 * m; ++xy) {
        const arith::Point p{Bits(m, xy), Bits(m, xy >> m)};
        for (unsigned k = 0; k < 1U << m && curve.contains(p); ++k) {
            latencies.insert(processor.check({{"k", Bits(m, k)}, {"px", p.x}, {"py", p.y}}));
        }
    }
    return latencies;
}

int clocks_of(const arch::Formula& formula, const arch::Machine& machine) {
    const arch::Schedule schedule = arch::list_schedule(formula, machine);
    return std::ranges::max(schedule, {}, &arch::TimedOperation::write).write + 1;
}

const auto all_coordinates = {"affine", "lopez-dahab", "montgomery"};

}  // namespace

TEST_CASE("the CAVP key pairs pass through the curve processor", "[slow]") {
    const std::string basis = GENERATE("pb", "gnb");
    const std::string coordinates = GENERATE(values(all_coordinates));
    const nlohmann::json vectors = test::load_data("vectors-ecc.json")["vectors"];
    REQUIRE(vectors.size() == 30);
    std::unique_ptr<Processor> processor;
    for (const nlohmann::json& vector : vectors) {
        if (!processor || vector["curve"] != processor->design.params.text("curve")) {
            processor = std::make_unique<Processor>(
                arch::Settings{{"curve", vector["curve"]},
                               {"basis", basis},
                               {"coordinates", coordinates},
                               {"multipliers", coordinates == "affine" ? "1" : "2"},
                               {"d", "60"}});
        }
        CAPTURE(processor->design.to_string());
        const Bits k = Bits::from_hex(vector["inputs"]["k"].get<std::string>(),
                                      processor->design.params.integer("m"));
        const Values outputs = processor->run({{"k", k}}).outputs;
        CHECK(outputs.at("x").to_hex() == vector["result"]["x"].get<std::string>());
        CHECK(outputs.at("y").to_hex() == vector["result"]["y"].get<std::string>());
        CHECK(outputs.at("infinity").is_zero());
    }
}

TEST_CASE("every multiple of every point of small curves is right") {
    const std::string coordinates = GENERATE(values(all_coordinates));
    const arch::Settings choices = GENERATE(
        arch::Settings{{"m", "2"}, {"curve.a", "0"}, {"multipliers", "3"}},
        arch::Settings{{"m", "4"}, {"curve.a", "8"}, {"curve.b", "9"}, {"basis", "gnb"}},
        arch::Settings{{"m", "5"},
                       {"curve.a", "0"},
                       {"curve.b", "6"},
                       {"multipliers", "1"},
                       {"inverter", "pb-almost-inverse"},
                       {"d", "2"}},
        arch::Settings{{"m", "5"}, {"curve.a", "3"}, {"multiplier", "pb-mastrovito"}},
        arch::Settings{{"m", "6"}, {"curve.b", "7"}, {"basis", "gnb"}, {"multipliers", "3"}});
    arch::Settings settings = choices;
    settings["coordinates"] = coordinates;
    Processor processor(settings);
    const std::set<std::int64_t> latencies = check_exhaustively(processor);
    const bool is_constant_time = coordinates == "montgomery" && !choices.contains("inverter");
    CHECK((latencies.size() == 1) == is_constant_time);
}

TEST_CASE("scalars around the order of K-163 are right, and so is the point of order 2") {
    const std::string coordinates = GENERATE(values(all_coordinates));
    const auto [key, value] = GENERATE(table<std::string, std::string>(
        {{"basis", "gnb"}, {"inverter", "pb-almost-inverse"}, {"inverter", "pb-itoh-tsujii"}}));
    Processor processor(
        {{"curve", "K-163"}, {"coordinates", coordinates}, {"d", "41"}, {key, value}});
    const arith::Point g = arith::named_curve("K-163").generator;
    const arith::Point twice = arch::curve_of(processor.design.params).add(g, g);
    const arith::Point infinity{Bits(163), Bits(163), true};
    const arith::Point of_order_two{Bits(163), Bits(163, 1)};
    const std::string n_above_low_byte = "4000000000000000000020108a2e0cc0d99f8a5";

    std::set<std::int64_t> latencies;
    const auto expect = [&](const std::string& k, const arith::Point& p, const arith::Point& q) {
        CAPTURE(processor.design.to_string(), k, p.x);
        const auto outcome =
            processor.run({{"k", Bits::from_hex(k, 163)}, {"px", p.x}, {"py", p.y}});
        CHECK(outcome.outputs == Values{{"x", q.x}, {"y", q.y}, {"infinity", Bits(1, q.infinity)}});
        latencies.insert(outcome.latency_cycles);
    };
    expect("0", g, infinity);
    expect("1", g, g);
    expect(n_above_low_byte + "ee", g, {g.x, g.x ^ g.y});
    expect(n_above_low_byte + "ef", g, infinity);
    expect(n_above_low_byte + "f0", g, g);
    expect(n_above_low_byte + "f1", g, twice);
    expect(n_above_low_byte + "ee", of_order_two, infinity);
    expect(n_above_low_byte + "ef", of_order_two, of_order_two);
    if (coordinates == "montgomery" && value != "pb-almost-inverse") CHECK(latencies.size() == 1);
}

TEST_CASE("B-233 at d=117 is within 10% of a schedule with no control overhead") {
    const auto [coordinates, basis, ideal_clocks] =
        GENERATE(table<std::string, std::string, int>({{"affine", "pb", 93'794},
                                                       {"affine", "gnb", 14'616},
                                                       {"lopez-dahab", "pb", 5'247},
                                                       {"lopez-dahab", "gnb", 5'022}}));
    Processor processor({{"curve", "B-233"},
                         {"d", "117"},
                         {"coordinates", coordinates},
                         {"basis", basis},
                         {"multipliers", coordinates == "affine" ? "1" : "2"},
                         {"multiplier", basis == "pb" ? "pb-hybrid" : "onb2-hybrid"},
                         {"inverter", basis == "pb" ? "pb-almost-inverse" : "gnb-itoh-tsujii"}});
    models::Generator generator(1);
    const Values inputs = processor.reference.random_inputs(generator);
    REQUIRE(inputs.at("k").popcount() == 117);
    CAPTURE(coordinates, basis);
    const std::int64_t clocks = processor.check(inputs);
    CHECK(clocks == Approx(ideal_clocks).epsilon(0.1));

    std::int64_t in_phases = 0;
    const auto& probes = processor.core.circuit().top().probes;
    for (int i = 0; i < probes.size(); ++i) {
        const std::int64_t count = processor.core.probe_count(i);
        if (probes[i].kind == circuit::ProbeKind::phase) in_phases += count;
        if (probes[i].name == "multiplier_1" && coordinates == "affine") {
            CHECK(count == (232 + 116) * 2 * 3);
        }
    }
    CHECK(in_phases == clocks);
}

TEST_CASE("the list scheduler finds the shortest López-Dahab schedules") {
    const arch::Formulas formulas = arch::lopez_dahab_formulas({"one", "b"});
    CHECK(clocks_of(formulas.at("double"), {2, 3}) == 12);
    CHECK(clocks_of(formulas.at("add"), {2, 3}) == 19);
    // Beside slow products the linear work vanishes, which leaves the rounds of products.
    for (const auto& [multipliers, doubling, addition] :
         {std::array{1, 4, 9}, {2, 2, 5}, {3, 2, 5}}) {
        CHECK(clocks_of(formulas.at("double"), {multipliers, 100}) / 100 == doubling);
        CHECK(clocks_of(formulas.at("add"), {multipliers, 100}) / 100 == addition);
    }
}

TEST_CASE("a restart in any clock is not confused by a unit that is still at work") {
    const std::string coordinates = GENERATE(values(all_coordinates));
    const std::string multiplier = GENERATE("pb-mastrovito", "pb-digit-serial");
    Processor processor({{"m", "5"},
                         {"d", "2"},
                         {"coordinates", coordinates},
                         {"multiplier", multiplier},
                         {"inverter.multiplier", multiplier}});
    models::Generator generator(2);
    const Values abandoned = processor.reference.random_inputs(generator);
    const Values inputs = processor.reference.random_inputs(generator);
    const std::int64_t alone = processor.check(inputs);
    for (std::int64_t edges = processor.check(abandoned); edges >= 0; --edges) {
        processor.core.set_inputs(abandoned);
        for (int edge = 0; edge <= edges; ++edge) processor.core.clock(edge == 0);
        REQUIRE(processor.check(inputs) == alone);
    }
}

TEST_CASE("a choice is read whatever its case and separators") {
    const auto design = arch::resolve("ecc", {{"curve", "k163"}, {"coordinates", "Lopez_Dahab"}});
    CHECK(design.params.text("curve") == "K-163");
    CHECK(design.params.text("coordinates") == "lopez-dahab");
    CHECK_THROWS_WITH(arch::choice("sign", "", {"1", "0"}).parse("sign", "-1"),
                      Catch::Contains("unknown value"));
}

TEST_CASE("curves and points that make no sense are refused by name") {
    const auto refused = [](const arch::Settings& settings, const std::string& cause) {
        CHECK_THROWS_WITH(arch::resolve("ecc", settings), Catch::Contains(cause));
    };
    refused({}, "a curve is required");
    refused({{"curve", "B-234"}}, "B-233");
    refused({{"curve", "B-233"}, {"m", "163"}}, "curve=B-233 has m=233, not 163");
    refused({{"curve", "B-233"}, {"poly", "233,159,0"}}, "has poly=233,74,0");
    refused({{"curve", "B-233"}, {"curve.a", "0"}}, "only when curve=custom");
    refused({{"m", "5"}, {"curve.b", "0"}}, "singular");
    refused({{"m", "5"}, {"curve.a", "20"}}, "more than m=5 bits");
    refused({{"curve", "K-163"}, {"multiplier", "gnb-dl-pipo"}}, "polynomial basis");

    const auto reference = models::reference_for(arch::resolve("ecc", {{"curve", "K-163"}}));
    CHECK_THROWS_WITH(parse_inputs(models::find_operation("scalar_mul"), reference,
                                   {{"k", "5"}, {"px", "1"}, {"py", "2"}}),
                      Catch::Contains("(px, py) is not on the curve"));
}

TEST_CASE("the sequencer spends no clock on a branch, and refuses a program with a loose end") {
    const auto build = [](const std::string& target) {
        circuit::Builder c("countdown");
        arch::Sequencer sequencer(c, {{.label = "shift",
                                       .phase = "all",
                                       .moves = {{"r", "half"}},
                                       .branches = {{"more", target}}},
                                      {.finishes = true}});
        const circuit::Register r = c.reg("r", 8).on_start(c.input("a", 8));
        sequencer.write("r", r, [&](const std::string&) { return shift_down(r, 1); });
        sequencer.finish([&](const std::string&) { return any(shift_down(r, 1)); });
        return circuit::share(c.finish());
    };
    const circuit::Circuit circuit(build("shift"));
    models::Core core(circuit);
    CHECK(core.run({{"a", Bits(8, 0x01)}}, 100).latency_cycles == 1);
    CHECK(core.run({{"a", Bits(8, 0x2a)}}, 100).latency_cycles == 6);
    CHECK_THROWS_WITH(build("shfit"), Catch::Contains("label 'shfit'"));
}
