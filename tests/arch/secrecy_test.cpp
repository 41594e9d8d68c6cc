// What a design with a secret shows at its ports.

#include <catch2/catch.hpp>

#include "arch/blocks/timer.hpp"
#include "arch/curve_parameters.hpp"
#include "circuit/operations.hpp"
#include "models/conformance.hpp"
#include "models/core.hpp"

using namespace gfsim;
using models::Values;

namespace {

const models::OperationRegistration secret_copy({
    .name = "test_secret_copy",
    .inputs = {"key"},
    .outputs = {"result"},
    .reference =
        [](const arch::Params&) {
            return models::Reference{
                [](const Values& in) -> Values { return {{"result", in.at("key")}}; }};
        },
    .secret_inputs = {"key"},
});

const arch::Architecture users_own{.name = "users-own",
                                   .op = "test_secret_copy",
                                   .parameters = {arch::field_degree()},
                                   .build = [](const arch::Params& p) {
                                       circuit::Builder c("users_own");
                                       const arch::Timer timer(c, 3);
                                       const int m = p.integer("m");
                                       c.output("result",
                                                c.reg("key_copy", m).on_start(c.input("key", m)));
                                       return c.finish();
                                   }};

}  // namespace

TEST_CASE("the outputs of a design with a secret are zero except while done is high") {
    models::Generator generator(1);
    std::vector<const arch::Architecture*> architectures = arch::architectures();
    std::erase_if(architectures, [](const auto* one) {
        // The suite that every design goes through holds a stream to the same.
        const models::Operation& operation = models::find_operation(one->op);
        return operation.secret_inputs.empty() || !operation.streamed_input.empty();
    });
    REQUIRE(architectures.size() == 6);
    architectures.push_back(&users_own);
    for (const arch::Architecture* architecture : architectures) {
        const arch::Design design = models::random_design(*architecture, generator);
        CAPTURE(design.to_string());
        const models::Reference reference = models::reference_for(design);
        models::Core core(design);
        const Values inputs = reference.random_inputs(generator);
        const std::int64_t latency =
            core.run(in_datapath(reference, inputs), reference.max_latency_cycles).latency_cycles;
        core.set_inputs(in_datapath(reference, inputs));
        for (std::int64_t edge = 0; edge < latency + 3; ++edge) {
            core.clock(edge == 0);
            Values expected = in_datapath(reference, reference.compute(inputs));
            for (auto& [port, value] : expected)
                value = edge == latency ? value : Bits(value.width());
            REQUIRE(core.read_outputs() == expected);
        }
    }
}

TEST_CASE("the ladder answers every point off the curve with infinity, in the same time") {
    const std::string basis = GENERATE("pb", "gnb");
    const auto [a, b] =
        GENERATE(table<std::string, std::string>({{"0", "1"}, {"1", "1"}, {"9", "16"}}));
    constexpr int m = 5;
    const arch::Design design =
        arch::resolve("ecc", {{"m", "5"}, {"basis", basis}, {"curve.a", a}, {"curve.b", b}});
    const arith::Curve curve = arch::curve_of(design.params);
    const models::Reference reference = models::reference_for(design);
    models::Core core(design);
    const Values infinity{{"x", Bits(m)}, {"y", Bits(m)}, {"infinity", Bits(1, 1)}};
    const std::int64_t latency =
        core.run(in_datapath(reference, reference.edge_cases().front()), 10'000).latency_cycles;
    for (unsigned xy = 0; xy < 1U << 2 * m; ++xy) {
        const arith::Point p{Bits(m, xy), Bits(m, xy >> m)};
        const Values inputs{{"k", Bits(m, 7 * xy + xy / 32)}, {"px", p.x}, {"py", p.y}};
        const auto outcome = core.run(in_datapath(reference, inputs), 10'000);
        REQUIRE(outcome.outputs ==
                (curve.contains(p) ? in_datapath(reference, reference.compute(inputs)) : infinity));
        REQUIRE(outcome.latency_cycles == latency);
    }
}
