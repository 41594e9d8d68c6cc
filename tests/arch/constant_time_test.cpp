// The verdict on constant time, for gfsim's designs and for circuits that are made to mislead it.

#include "models/verify/constant_time.hpp"

#include <catch2/catch.hpp>

#include "circuit/operations.hpp"
#include "models/core.hpp"

using namespace gfsim;
using circuit::Word;

namespace {

models::TimingVerdict verdict_on(const arch::Design& design) {
    const circuit::Circuit circuit(arch::build(design));
    return models::judge_timing(design, circuit::LoweredCircuit(circuit), 16, 1);
}

/// A block with the ports of a squarer, whose `done` is made from a register that takes the
/// operand, and from the clocks 1 and 2 after `start`.
models::TimingVerdict verdict_on(const std::function<Word(Word operand, Word clocks)>& done) {
    const arch::Architecture architecture{
        .name = "timed",
        .op = "sqr",
        .parameters = {arch::field_degree(), arch::modulus()},
        .build = [&](const arch::Params&) {
            circuit::Builder c("timed");
            c.declare({});
            const Word operand = c.reg("operand", 64).on_start(c.input("a", 64));
            const circuit::Register clocks = c.reg("clocks", 2).reset_to(0).on_start(1);
            clocks.next(shift_up(clocks, 1));
            c.output("done", c.reg("finished", 1).reset_to(0).next(done(operand, clocks)));
            c.output("result", operand);
            return c.finish();
        }};
    return verdict_on(arch::resolve_leniently(architecture, {{"m", "64"}}));
}

}  // namespace

TEST_CASE("every architecture but the almost-inverse is constant-time by default") {
    for (const arch::Architecture* architecture : arch::architectures()) {
        const arch::Design design = arch::resolve_leniently(*architecture, {{"m", "11"}});
        if (!design.feasible()) continue;
        CAPTURE(design.to_string());
        CHECK(verdict_on(design).is_constant == (architecture->name != "pb-almost-inverse"));
    }
}

TEST_CASE("the witnesses of a varying time take the clocks that are reported") {
    const auto [key, value] =
        GENERATE(table<std::string, std::string>({{"coordinates", "affine"},
                                                  {"coordinates", "lopez-dahab"},
                                                  {"inverter", "pb-almost-inverse"}}));
    const arch::Design design = arch::resolve("ecc", {{"m", "11"}, {key, value}});
    const models::TimingVerdict verdict = verdict_on(design);
    CHECK(verdict.is_constant == false);
    REQUIRE(verdict.witnesses.size() == 2);
    CHECK(verdict.witnesses[0].latency_cycles != verdict.witnesses[1].latency_cycles);
    for (const auto& [inputs, latency_cycles] : verdict.witnesses)
        CHECK(models::Core(design).run(inputs, 100'000).latency_cycles == latency_cycles);
}

TEST_CASE("a leak that no trial finds leaves the verdict open") {
    const auto leaks_for = [](std::uint64_t value) {
        return verdict_on([=](Word operand, Word clocks) {
            return select(equals(operand, value), clocks[0], clocks[1]);
        });
    };
    CHECK(leaks_for(0).is_constant == false);
    CHECK_FALSE(leaks_for(0x0123456789abcdef).is_constant.has_value());
}

TEST_CASE("control that shares a word with data is told apart from it") {
    const auto done = [](Word operand, Word clocks) {
        return (~circuit::concat({~clocks, operand}))[1];
    };
    CHECK(verdict_on(done).is_constant == true);
}
