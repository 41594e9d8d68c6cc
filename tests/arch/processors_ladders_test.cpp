// ecc-pipelined and ecc-compact, and the curves that all curve processors take.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "arch/curve_parameters.hpp"
#include "arch/processor/chained_microcode.hpp"
#include "arch/programs/point_formulas.hpp"
#include "arith/normal_field.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using models::Values;

namespace {

struct Ladder {
    Ladder(const std::string& architecture, const arch::Settings& settings)
        : design(arch::resolve(architecture, settings)),
          reference(models::reference_for(design)),
          core(design) {}

    /// Inputs that are left out take their defaults, and those that it lacks are ignored.
    Values run(Values inputs) {
        inputs.insert(reference.default_inputs.begin(), reference.default_inputs.end());
        std::erase_if(inputs, [&](const auto& in) { return !reference.widths.contains(in.first); });
        auto outcome = core.run(in_datapath(reference, inputs), reference.max_latency_cycles);
        latencies.insert(outcome.latency_cycles);
        for (auto& [port, value] : outcome.outputs) value = reference.from_datapath(port, value);
        return outcome.outputs;
    }

    Bits element(const nlohmann::json& hex) const {
        return Bits::from_hex(hex.get<std::string>(), design.params.integer("m"));
    }

    arch::Design design;
    models::Reference reference;
    models::Core core;
    std::set<std::int64_t> latencies;
};

arch::Settings small_curve() {
    return GENERATE(arch::Settings{{"m", "2"}, {"curve.a", "0"}},
                    arch::Settings{{"m", "4"}, {"curve.a", "8"}, {"curve.b", "9"}},
                    arch::Settings{{"poly", "5,4,3,2,0"}, {"curve.b", "6"}});
}

}  // namespace

TEST_CASE("the pipelined ladder is right for every scalar and every pair of coordinates") {
    arch::Settings settings = small_curve();
    settings.merge(arch::Settings(GENERATE(
        arch::Settings{}, arch::Settings{{"multipliers", "1"}, {"multiplier.stages", "3"}},
        arch::Settings{{"multipliers", "2"}, {"multiplier", "pb-digit-serial"}, {"d", "1"}},
        arch::Settings{
            {"basis", "gnb"}, {"multiplier", "gnb-systolic-1d"}, {"multiplier.overlap", "true"}})));
    Ladder ladder("ecc-pipelined", settings);
    CAPTURE(ladder.design.to_string());
    const arith::Curve curve = arch::curve_of(ladder.design.params);
    const int m = curve.field().degree();
    for (unsigned xy = 0; xy < 1U << 2 * m; ++xy) {
        const arith::Point p{Bits(m, xy), Bits(m, xy >> m)};
        const bool is_on_curve = curve.contains(p);
        for (unsigned k = is_on_curve ? 0 : xy % (1U << m); k < 1U << m;
             k += is_on_curve ? 1 : 11) {
            const arith::Point q = is_on_curve ? curve.multiply(Bits(m, k), p) : curve.infinity();
            const Values expected{{"x", q.x}, {"y", q.y}, {"infinity", Bits(1, q.infinity)}};
            if (ladder.run({{"k", Bits(m, k)}, {"px", p.x}, {"py", p.y}}) != expected)
                FAIL("k=" << k << " px=" << p.x << " py=" << p.y);
        }
    }
    CHECK(ladder.latencies.size() == 1);
}

TEST_CASE("the compact ladder is right for every scalar and x, and gives 0 for the twist") {
    arch::Settings settings = small_curve();
    settings["d"] = GENERATE("1", "2");
    Ladder ladder("ecc-compact", settings);
    CAPTURE(ladder.design.to_string());
    const arith::Curve curve = arch::curve_of(ladder.design.params);
    const int m = curve.field().degree();
    for (unsigned x = 0; x < 1U << m; ++x) {
        arith::Point p = curve.infinity();
        for (unsigned y = 0; y < 1U << m; ++y) {
            if (curve.contains({Bits(m, x), Bits(m, y)})) p = {Bits(m, x), Bits(m, y)};
        }
        for (unsigned k = 0; k < 1U << m; ++k) {
            const Values inputs{{"k", Bits(m, k)}, {"px", Bits(m, x)}};
            const Values expected{{"x", curve.multiply(Bits(m, k), p).x}};
            if (ladder.run(inputs) != expected || ladder.reference.compute(inputs) != expected)
                FAIL("k=" << k << " px=" << x);
        }
    }
    CHECK(ladder.latencies.size() == 1);
}

TEST_CASE("a pass of the ladder takes the fewest clocks that its formulas allow") {
    // From an exhaustive search over all issue clocks, in a separate program.
    const auto [multipliers, product_clocks, period] = GENERATE(table<int, int, int>(
        {{1, 1, 6}, {1, 2, 6}, {1, 3, 7}, {2, 1, 3}, {2, 2, 4}, {3, 1, 2}, {3, 2, 4}}));
    const arch::ChainedMachine machine{163, multipliers, product_clocks, 1, 2};
    CHECK(arch::compile(arch::ladder_loop({"one", "b"}), machine).period_clocks == period);
}

TEST_CASE("a restart in any clock leaves no trace in either ladder") {
    const auto [architecture, key, value] = GENERATE(table<std::string, std::string, std::string>(
        {{"ecc-pipelined", "multiplier.stages", "3"},
         {"ecc-pipelined", "multiplier", "pb-digit-serial"},
         {"ecc-compact", "d", "2"}}));
    Ladder ladder(architecture, {{"m", "5"}, {"curve.b", "6"}, {key, value}});
    models::Generator generator(2);
    const Values inputs = ladder.reference.random_inputs(generator);
    const Values expected = ladder.run(inputs);
    REQUIRE_FALSE(expected.at("x").is_zero());
    for (std::int64_t edges = *ladder.latencies.begin(); edges >= 0; --edges) {
        ladder.core.set_inputs(ladder.reference.random_inputs(generator));
        for (int edge = 0; edge <= edges; ++edge) ladder.core.clock(edge == 0);
        REQUIRE(ladder.run(inputs) == expected);
    }
    CHECK(ladder.latencies.size() == 1);
}

TEST_CASE("the named curves have their standard parameters") {
    const nlohmann::json curves = test::load_data("vectors-named-curves.json")["curves"];
    REQUIRE(curves.size() == arith::named_curves().size());
    for (const nlohmann::json& standard : curves) {
        CAPTURE(standard["name"]);
        const arith::NamedCurve& named = arith::named_curve(standard["name"].get<std::string>());
        CHECK(named.modulus.exponents == standard["poly"].get<std::vector<int>>());
        CHECK(named.a.to_hex() == standard["a"].get<std::string>());
        CHECK(named.b.to_hex() == standard["b"].get<std::string>());
        CHECK(named.generator.x.to_hex() == standard["gx"].get<std::string>());
        CHECK(named.generator.y.to_hex() == standard["gy"].get<std::string>());
        CHECK(named.order.to_hex() == standard["n"].get<std::string>());
    }
}

TEST_CASE("the vectors of every named curve pass through every curve processor", "[slow]") {
    const nlohmann::json curves = test::load_data("vectors-named-curves.json")["curves"];
    for (const nlohmann::json& curve : curves) {
        for (const std::string architecture : {"ecc", "ecc-pipelined", "ecc-compact"}) {
            arch::Settings settings{{"curve", curve["name"]}, {"d", "32"}, {"optimize", "false"}};
            if (architecture == "ecc-pipelined") settings["multiplier"] = "pb-digit-serial";
            Ladder ladder(architecture, settings);
            CAPTURE(ladder.design.to_string());
            for (const nlohmann::json& multiple : curve["multiples"]) {
                const Values outputs = ladder.run({{"k", ladder.element(multiple["k"])}});
                CHECK(outputs.at("x").to_hex() == multiple["x"].get<std::string>());
                if (outputs.contains("y"))
                    CHECK(outputs.at("y").to_hex() == multiple["y"].get<std::string>());
            }
        }
    }
}

TEST_CASE("a curve can be given in its normal basis, in either order of bits") {
    const nlohmann::json b163 = test::load_data("nist-normal-basis.json")["curves"][1];
    const std::string basis = GENERATE("gnb", "gnb-reversed");
    const std::string architecture = GENERATE("ecc", "ecc-compact");
    const nlohmann::json& written = basis == "gnb" ? b163 : b163["fips"];
    Ladder ladder(architecture,
                  {{"m", "163"}, {"curve.basis", basis}, {"curve.b", written["b"]}, {"d", "16"}});
    const arith::Point g{ladder.element(written["gx"]), ladder.element(written["gy"])};
    const auto times = [&](const Bits& k) {
        return ladder.run({{"k", k}, {"px", g.x}, {"py", g.y}});
    };
    const Bits n = ladder.element(b163["n"]);
    CHECK(times(n).at("x").is_zero());
    CHECK(times(n ^ Bits(163, 1)).at("x") == g.x);
    if (basis != "gnb") return;

    const arith::Curve curve(std::make_shared<arith::NormalField>(163, 4),
                             ladder.element(b163["a"]), ladder.element(b163["b"]));
    CHECK(times(Bits(163, 12345)).at("x") == curve.multiply(Bits(163, 12345), g).x);
    if (architecture == "ecc") CHECK(ladder.reference.to_datapath("px", g.x) == g.x);
}
