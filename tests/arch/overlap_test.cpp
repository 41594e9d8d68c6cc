// Pipelines, overlapped arrays, bare logic and optimised designs, as whole architectures.

#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/operations.hpp"
#include "models/conformance.hpp"
#include "models/verify/proof.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;
using namespace gfsim::circuit;
using test::measure;

namespace {

void check(const arch::Design& design, const Block& block) {
    models::Generator generator(1);
    models::check_conformance(design, Circuit(share(block)), generator);
}

models::Proof prove(const arch::Design& design, const Block& block) {
    const Circuit circuit(share(block));
    return models::prove(design, block, FlatNetlist(LoweredCircuit(circuit)));
}

int levels(const test::Measured& design) {
    return design.core_and_levels + design.core_xor_levels;
}

/// With a controller of its own, and a parameter that has the name of a pass's.
const arch::Architecture two_stages{
    .name = "two-stages",
    .op = "mul",
    .parameters = {arch::field_degree(), arch::modulus(),
                   arch::integer("stages", "unused", 1, 8).by_default(5)},
    .build = [](const arch::Params& p) {
        const int m = p.integer("m");
        Builder c("two_stages");
        const Word a = c.reg("ra", m).on_start(c.input("a", m));
        const Word b = c.reg("rb", m).on_start(c.input("b", m));
        const Word product = c.reg("product", 2 * m - 1).next(carryless_product(a, b));
        c.output("result", c.reg("z", m).next(remainder(product, p.modulus().exponents)));
        const Register valid = c.reg("valid", 3).reset_to(0);
        c.output("done", valid.next(concat({c.start(), valid.slice(0, 2)}))[2]);
        return c.finish();
    }};

}  // namespace

TEST_CASE("a pipeline that declares nothing is seen to be one") {
    const arch::Design design = arch::resolve_leniently(two_stages, {{"m", "9"}});
    const Block block = *arch::build(design);
    CHECK(block.protocol.interval_cycles == 1);
    CHECK_NOTHROW(check(design, block));
    CHECK(prove(design, block).proved);
}

TEST_CASE("a design that claims too short an interval fails its check and its proof") {
    const arch::Design design =
        arch::resolve("gnb-systolic-1d", {{"m", "11"}, {"d", "1"}, {"overlap", "true"}});
    Block block = *arch::build(design);
    REQUIRE(block.protocol.interval_cycles == design.params.integer("n"));
    CHECK_NOTHROW(check(design, block));
    CHECK(prove(design, block).proved);
    block.protocol.interval_cycles = block.protocol.interval_cycles.value_or(0) - 1;
    CHECK_THROWS_WITH(check(design, block), Catch::Contains("at the declared interval of 3"));
    CHECK_THAT(prove(design, block).reason, Catch::Contains("with other operations in flight"));
}

TEST_CASE("a pipeline fails its check if a reset spares what is in flight") {
    const arch::Design design = arch::resolve("pb-karatsuba", {{"m", "9"}, {"stages", "3"}});
    Block block = *arch::build(design);
    std::ranges::find(block.registers, "loaded", &Block::Register::name)->updates.clear();
    CHECK_THROWS_WITH(check(design, block), Catch::Contains("after a reset in mid-operation"));
}

TEST_CASE("whatever has a multiplier can be restarted around an overlapped one") {
    const arch::Settings pipeline{{"multiplier", "pb-karatsuba"}, {"multiplier.stages", "4"}};
    const arch::Settings array{
        {"multiplier", "gnb-systolic-2d"}, {"multiplier.overlap", "true"}, {"d", "1"}};
    auto [name, settings] =
        GENERATE_COPY(table<const char*, arch::Settings>({{"pb-itoh-tsujii", pipeline},
                                                          {"ecc", pipeline},
                                                          {"gnb-itoh-tsujii", array},
                                                          {"gnb-exp", array}}));
    settings["m"] = "11";
    if (name == std::string("ecc")) settings.insert({{"curve.a", "1"}, {"curve.b", "1"}});
    const arch::Design design = arch::resolve(name, settings);
    CHECK_NOTHROW(check(design, *arch::build(design)));
}

TEST_CASE("bare logic has the gates of the registered design, and no flip-flop") {
    const test::Measured registered = measure("pb-toeplitz", 33);
    const test::Measured bare = measure("pb-toeplitz", 33, {{"registers", "false"}});
    CHECK(bare.latency == 0);
    CHECK(bare.gates.total() == registered.core_gates.and_gates + registered.core_gates.xor_gates);
    CHECK(bare.gates.flip_flops == 0);
}

TEST_CASE("optimising takes gates and levels off a Karatsuba multiplier") {
    const test::Measured given = measure("pb-karatsuba", 163, {{"variant", "refined"}});
    const test::Measured result =
        measure("pb-karatsuba", 163, {{"variant", "refined"}, {"optimize", "true"}});
    CHECK(result.core_gates.total() < given.core_gates.total());
    CHECK(levels(result) <= levels(given) - 2);
}

TEST_CASE("an optimised multiplier is nearly as shallow on a dense modulus as on a sparse one") {
    constexpr int m = 60;
    arith::Modulus all_terms;
    for (int exponent = m; exponent >= 0; --exponent) all_terms.exponents.push_back(exponent);
    const std::string name = GENERATE("pb-karatsuba", "pb-toeplitz", "pb-mastrovito",
                                      "pb-recursive", "pb-hybrid", "pb-digit-serial");
    const auto depth = [&](const std::string& modulus) {
        arch::Settings settings{{"poly", modulus}, {"optimize", "true"}};
        if (!arch::find_architecture(name).is_bit_parallel) settings["d"] = "30";
        return levels(measure(name, m, settings));
    };
    CAPTURE(name);
    CHECK(depth("60,59,0") <= depth("60,1,0") + ceil_log2(m) + 1);
    CHECK(depth(all_terms.to_string()) <= depth("60,1,0") + ceil_log2(m) + 1);
}
