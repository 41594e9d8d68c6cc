#include "models/simulation.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <fstream>
#include <sstream>

#include "base/errors.hpp"
#include "circuit/operations.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::circuit;
using namespace gfsim::models;
using Catch::Contains;

namespace {

constexpr std::array all_timings{Timing::loosely_timed, Timing::approximately_timed,
                                 Timing::clocked};

struct Built {
    arch::Design design;
    Circuit circuit;

    explicit Built(const arch::Design& design) : design(design), circuit(arch::build(design)) {}
    Built(const std::string& architecture, const arch::Settings& settings)
        : Built(arch::resolve(architecture, settings)) {}

    SimulationResult simulate(const SimulationOptions& options = {}) const {
        return models::simulate(design, circuit, options);
    }
    /// One result for each timing style.
    std::vector<SimulationResult> simulate_styles(SimulationOptions options = {}) const {
        std::vector<Experiment> experiments;
        for (const Timing timing : all_timings) {
            options.timing = timing;
            experiments.push_back({design, circuit, options});
        }
        return simulate_together(experiments);
    }
};

Values copy_of_a(const Values& in) {
    return {{"result", in.at("a")}};
}

Operation copying(const std::string& name, const Reference& reference) {
    return {name, {"a"}, {"result"}, [reference](const arch::Params&) { return reference; }};
}

Bits inverted(const std::string&, const Bits& value) {
    return value ^ Bits::ones(value.width());
}

const OperationRegistration copy(copying("test_copy", {copy_of_a}));
const OperationRegistration throwing(copying("test_throwing", {[](const Values&) -> Values {
                                                 throw std::range_error("thrown by the reference");
                                             }}));
const OperationRegistration narrow(copying("test_narrow", {[](const Values&) -> Values {
                                               return {{"result", Bits(3)}};
                                           }}));
const OperationRegistration converted(copying(
    "test_converted", {.compute = copy_of_a, .to_datapath = inverted, .from_datapath = inverted}));

/// An 8-bit design of the test's own, which stays out of the registry.
Built toy(const std::function<void(Builder&)>& describe, const std::string& op = "test_copy") {
    static std::deque<arch::Architecture> kept;
    kept.push_back({.name = "toy",
                    .op = op,
                    .parameters = {arch::field_degree()},
                    .build = [describe](const arch::Params&) {
                        Builder c("toy");
                        describe(c);
                        return c.finish();
                    }});
    return Built(arch::resolve_leniently(kept.back(), {{"m", "8"}}));
}

/// Holds its operand. Bit i of the token is high after edge i, and `done` is bit `latency`.
Word add_holder(Builder& c, int latency) {
    const Register value = c.reg("value", 8).on_start(c.input("a", 8));
    const Register token = c.reg("token", latency + 1);
    token.reset_to(0).on_start(1).next(shift_up(token, 1));
    c.output("result", value);
    c.output("done", token[latency]);
    return token;
}

Built holder(const std::string& op = "test_copy") {
    return toy([](Builder& c) { add_holder(c, 4); }, op);
}

/// Two register stages, the second of which takes `second(first)`.
Built pipeline(const std::function<Word(Builder&, Word)>& second) {
    return toy([&](Builder& c) {
        const Register first = c.reg("first", 8).next(c.input("a", 8));
        const Register valid = c.reg("valid", 1).reset_to(0).next(c.start());
        c.output("result", c.reg("second", 8).next(second(c, first)));
        c.output("done", c.reg("finished", 1).reset_to(0).next(valid));
    });
}

/// A VCD file, as the values that each variable had before each rising edge of the clock.
std::map<std::string, std::vector<std::uint64_t>> sample_waveform(const std::string& path) {
    std::ifstream file(path);
    std::map<std::string, std::string> names;
    std::map<std::string, std::uint64_t> present;
    std::map<std::string, std::vector<std::uint64_t>> samples;
    std::vector<std::string> scopes{""};
    for (std::string line; std::getline(file, line);) {
        std::string first, second, third, code, name;
        std::istringstream(line) >> first >> second >> third >> code >> name;
        if (first == "$scope")
            scopes.push_back(scopes.size() == 1 ? "." : scopes.back() + third + ".");
        if (first == "$upscope") scopes.pop_back();
        if (first == "$var") names[code] = scopes.back().substr(1) + name;
        if (first[0] == 'b') present[names.at(second)] = std::stoull(first.substr(1), nullptr, 2);
        if (first[0] != '0' && first[0] != '1') continue;
        name = names.at(first.substr(1));
        if (name == "clk" && first[0] == '1') {
            for (const auto& [variable, value] : present) samples[variable].push_back(value);
        }
        present[name] = first[0] - '0';
    }
    return samples;
}

}  // namespace

TEST_CASE("every timing style multiplies 0x57 by 0x83 in the same number of clocks") {
    const Built aes("pb-digit-serial", {{"poly", "8,4,3,1,0"}, {"d", "2"}});
    for (const auto& result : aes.simulate_styles({.inputs = {{"a", "0x57"}, {"b", "83"}}})) {
        CHECK(result.mismatch.empty());
        REQUIRE(result.outputs.size() == 1);
        CHECK(result.outputs[0].second == Bits(8, 0xc1));
        CHECK(result.vectors_checked == 1);
        CHECK(result.latency_cycles == 4);
        CHECK(result.interval_cycles == 5);
        CHECK(result.transaction_cycles == 3 + 5 + 1);
        CHECK(result.interface_flip_flops == 24);
    }
}

TEST_CASE("the platform's figures are those worked out by hand") {
    // At m = 233 an element is 30 bytes: 8 beats of 32 bits, or 2 of 128. An operation is two
    // operands, one beat to start, and the result. An accelerator is busy for latency + 1.
    struct Case {
        arch::Settings settings;
        double bus_cycles, busy_cycles, round_cycles;
    };
    const std::vector<Case> cases{
        {{{"d", "16"}}, 25, 16, 25 + 16},
        {{{"d", "16"}, {"bus.width", "128"}, {"bus.latency", "3"}}, 7 + 4 * 3, 16, 19 + 16},
        {{{"d", "16"}, {"bus.width", "8"}}, 91, 16, 91 + 16},
        // Bound by the bus: a round is every accelerator's transfers.
        {{{"d", "16"}, {"instances", "3"}}, 25, 16, 3 * 25},
        // Bound by the datapath: the others' transfers hide behind one's operation.
        {{{"d", "1"}, {"instances", "4"}}, 25, 234, 25 + 234},
    };
    std::deque<Built> designs;
    std::vector<Experiment> experiments;
    for (Case c : cases) {
        c.settings["m"] = "233";
        const Built& built = designs.emplace_back("pb-digit-serial", c.settings);
        for (const Timing timing : all_timings) {
            for (const int vectors : {1, 16}) {
                experiments.push_back({built.design, built.circuit, {timing, vectors}});
            }
        }
    }
    const std::vector<SimulationResult> results = simulate_together(experiments);
    for (int i = 0; i < results.size(); ++i) {
        const Case& c = cases[i / 6];
        const SimulationResult& result = results[i];
        const int instances = experiments[i].design.platform.integer("instances");
        CAPTURE(experiments[i].design.to_string(), i % 6);
        CHECK(result.mismatch.empty());
        CHECK(result.interval_cycles == c.busy_cycles);
        CHECK(result.transaction_cycles == c.round_cycles);
        CHECK(result.sustained_operations_per_cycle == Approx(instances / c.round_cycles));
        CHECK(result.bus_utilization == Approx(instances * c.bus_cycles / c.round_cycles));
        CHECK(result.accelerator_utilization == Approx(c.busy_cycles / c.round_cycles));
    }
}

TEST_CASE("a latency that data decides is averaged over the random operands, and ranges over all") {
    const Built built = toy([](Builder& c) {
        const Register value = c.reg("value", 8).on_start(c.input("a", 8));
        const Register token = c.reg("token", 8);
        token.reset_to(0).on_start(1).next(shift_up(token, 1));
        c.output("result", value);
        c.output("done", select(is_zero(value), token[7], select(value[0], token[3], token[1])));
    });
    double total = 0;
    for (const Values& inputs : random_operands(built.design, 10, 5)) {
        REQUIRE_FALSE(inputs.at("a").is_zero());
        total += inputs.at("a")[0] ? 3 : 1;
    }
    for (const auto& result : built.simulate_styles({.vectors = 10, .seed = 5})) {
        CHECK(result.vectors_checked == 10 + 4);
        CHECK(result.latency_cycles == Approx(total / 10));
        CHECK(result.latency_min_cycles == 1);
        CHECK(result.latency_max_cycles == 7);
        CHECK(result.interval_cycles == Approx(total / 10 + 1));
    }
}

TEST_CASE("the interval is 1 only if loading at every edge gives right results") {
    const Built pipelined = pipeline([](Builder&, Word first) { return first; });
    const Built spoilt = pipeline([](Builder& c, Word first) { return times(~c.start(), first); });
    const Built serial("pb-digit-serial", {{"m", "8"}, {"d", "8"}});
    const auto results = simulate_together({{pipelined.design, pipelined.circuit},
                                            {spoilt.design, spoilt.circuit},
                                            {serial.design, serial.circuit}});
    for (const SimulationResult& result : results) {
        CHECK(result.mismatch.empty());
        CHECK(result.latency_cycles == 1);
    }
    CHECK(results[0].interval_cycles == 1);
    CHECK(results[1].interval_cycles == 2);
    CHECK(results[2].interval_cycles == 2);
}

TEST_CASE("only events count the load edge") {
    const Built built = toy([](Builder& c) {
        const Word token = add_holder(c, 4);
        const Word early = c.start() | token[0];
        c.probe(ProbeKind::phase, "early", early);
        c.probe(ProbeKind::phase, "late", ~early);
        c.probe(ProbeKind::busy, "unit", early);
        c.probe(ProbeKind::event, "steps", early);
    });
    using Figures = std::vector<std::pair<std::string, double>>;
    for (const auto& result : built.simulate_styles()) {
        CHECK(result.phases == Figures{{"early", 1}, {"late", 3}});
        CHECK(result.utilization == Figures{{"unit", 0.25}});
        CHECK(result.events.at("steps") == 2);
    }
}

TEST_CASE("a fault that only an edge case shows is a mismatch") {
    const Built built = pipeline([](Builder&, Word x) { return times(~equals(x, 0xff), x); });
    const SimulationResult result = built.simulate({.vectors = 1});
    CHECK(result.mismatch == "result is 0x0, expected 0xff, for a=0xff");
    CHECK(result.outputs.at(0).second == Bits(8, 0));
    CHECK(result.expected.at(0).second == Bits(8, 0xff));
}

TEST_CASE("a flipped bit takes effect after the given edge, in every style") {
    const Built built = holder();
    struct Case {
        Fault fault;
        std::string mismatch;
    };
    const std::vector<Case> cases{
        {{"value", 7, 0}, "result is 0x92, expected 0x12, for a=0x12"},
        {{"value", 0, 4}, "result is 0x13, expected 0x12, for a=0x12"},
        {{"token", 2, 2},
         "block 'toy': 'done' did not rise within 4608 clocks of 'start', for a=0x12"},
        {{"token", 2, 3}, ""}};
    std::vector<Experiment> experiments;
    for (const Case& c : cases) {
        for (const Timing timing : all_timings) {
            experiments.push_back({built.design,
                                   built.circuit,
                                   {.timing = timing, .inputs = {{"a", "12"}}, .fault = c.fault}});
        }
    }
    const auto results = simulate_together(experiments);
    for (int i = 0; i < results.size(); ++i) {
        CHECK(results[i].mismatch == cases[i / 3].mismatch);
        CHECK(results[i].timed_out == (i / 3 == 2));
    }
}

TEST_CASE("a fault that cannot be injected is refused") {
    const Built built = holder();
    const auto flip = [&](const Fault& fault) { return built.simulate({.fault = fault}); };
    CHECK_THROWS_WITH(flip({"vale", 0, 0}), Contains("'vale'") && Contains("value, token"));
    CHECK_THROWS_WITH(flip({"value", 8, 0}), Contains("bits 0 to 7"));
    CHECK_THROWS_AS(flip({"value", -1, 0}), BadInput);
    CHECK_THROWS_AS(flip({"value", 0, -1}), BadInput);
    CHECK_THROWS_WITH(flip({"value", 0, 5}), Contains("too late: the last cycle is 4"));
}

TEST_CASE("bad operands and options are refused before anything runs") {
    const Built aes("pb-digit-serial", {{"m", "8"}});
    const auto refused = [&](const SimulationOptions& options, const std::string& message) {
        CHECK_THROWS_MATCHES(aes.simulate(options), BadInput, Catch::Message(message));
    };
    refused({.inputs = {{"a", "0x100"}, {"b", "1"}}},
            "input a: '0x100' has 9 bits, but only 8 fit");
    refused({.inputs = {{"a", "1"}, {"b", "xyz"}}}, "input b: 'xyz' is not a hex number");
    refused({.inputs = {{"a", "1"}}}, "input b is missing: mul takes a, b");
    refused({.vectors = 0}, "vectors must be at least 1, not 0");
    CHECK_THROWS_WITH(aes.simulate({.inputs = {{"result", "1"}}}), Contains("unknown input"));
    const test::ScratchFolder folder;
    CHECK_THROWS_WITH(aes.simulate({.vcd_path = folder.path() / "none" / "w.vcd"}),
                      Contains("cannot write") && Contains("No such file"));
    CHECK(aes.simulate().mismatch.empty());
    CHECK_THROWS_WITH(aes.simulate(), Contains("elaborates once"));
}

TEST_CASE("ports that do not fit the operation are named") {
    const auto refused = [](const Built& built, const std::string& message) {
        CHECK_THROWS_MATCHES(built.simulate(), CircuitError, Catch::Message(message));
    };
    const auto wires = [](int width, const std::string& done) {
        return toy([&](Builder& c) {
            c.output("result", resize(c.input("a", 8), width));
            c.output(done, c.start());
        });
    };
    refused(wires(8, "ready"), "block 'toy': the operation test_copy needs an output 'done'");
    refused(wires(9, "done"),
            "block 'toy': output 'result' has 9 bits, but the operation test_copy needs 8");
    refused(toy([](Builder& c) { c.output("spare", add_holder(c, 1)); }),
            "block 'toy': the operation test_copy has no output 'spare'");
    CHECK_THROWS_WITH(holder("test_cpy").simulate(), Contains("did you mean 'test_copy'"));
}

TEST_CASE("mistakes in a circuit name the block and the signal") {
    const auto refused = [](const std::function<void(Builder&)>& describe, const char* problem) {
        CHECK_THROWS_AS(toy(describe), CircuitError);
        CHECK_THROWS_WITH(toy(describe), Contains("block 'toy'") && Contains(problem));
    };
    refused([](Builder& c) { c.input("a", 8) ^ c.input("b", 9); }, "'b' (9 bits)");
    refused([](Builder& c) { c.reg("sum", 8).next(c.input("a", 7)); }, "register 'sum' (8 bits)");
    refused([](Builder& c) { c.reg("sum", 8); }, "register 'sum' is never assigned");
    refused([](Builder& c) { c.input("a", 8).slice(4, 5); }, "'a' (8 bits)");
    refused(
        [](Builder& c) {
            const Wire carry = c.wire("carry", 1);
            carry.drive(carry ^ c.start());
            c.output("done", carry);
        },
        "loop runs through 'carry'");
}

TEST_CASE("a done that never rises ends in a message") {
    const Built built = toy([](Builder& c) {
        c.output("result", c.input("a", 8));
        c.output("done", c.reg("stuck", 1).on_start(0));
    });
    const auto message = Contains("block 'toy': 'done' did not rise within 4608 clocks");
    CHECK_THROWS_WITH(test_cases(built.design, built.circuit, 1, 1), message);
    CHECK_THROWS_WITH(built.simulate_styles(), message);
}

TEST_CASE("an exception inside the simulation keeps its type and message") {
    CHECK_THROWS_MATCHES(holder("test_throwing").simulate_styles(), std::range_error,
                         Catch::Message("thrown by the reference"));
}

TEST_CASE("a reference of the wrong width is not blamed on the circuit") {
    CHECK_THROWS_WITH(holder("test_narrow").simulate(),
                      "operation 'test_narrow': the reference must give 'result' as 8 bits");
}

TEST_CASE("the datapath has its own representation, and the user theirs") {
    const Built built = holder("test_converted");
    const Bits plain = random_operands(holder().design, 1, 3).at(0).at("a");
    const TestCase test = test_cases(built.design, built.circuit, 1, 3).at(0);
    CHECK(test.inputs.at("a") == inverted("a", plain));
    CHECK(test.outputs.at("result") == inverted("result", plain));
    CHECK(test.latency_cycles == 4);
    const SimulationResult result = built.simulate({.inputs = {{"a", "0x0f"}}});
    CHECK(result.mismatch.empty());
    CHECK(result.outputs.at(0).second == Bits(8, 0x0f));
}

TEST_CASE("a circuit must hold its own inputs") {
    const Built forgetful = toy([](Builder& c) {
        c.output("result", c.input("a", 8));
        const Register started = c.reg("started", 1).next(c.start());
        c.output("done", c.reg("finished", 1).next(started));
    });
    for (const auto& result : forgetful.simulate_styles({.inputs = {{"a", "0f"}}})) {
        CHECK(result.mismatch == "result is 0x0, expected 0xf, for a=0xf");
    }
    const Values inputs{{"a", Bits(8, 0x0f)}};
    CHECK(Core(forgetful.circuit).run(inputs, 10).outputs.at("result") == Bits(8, 0xf0));
    CHECK(Core(holder().design).run(inputs, 4).outputs.at("result") == Bits(8, 0x0f));
    CHECK_THROWS_AS(Core(holder().design).run(inputs, 3), CircuitError);
}

TEST_CASE("the waveform shows each register in its block's scope, the same in every style") {
    const Built built = toy([](Builder& c) {
        Builder inner("inner");
        add_holder(inner, 2);
        const Child unit = c.instantiate("unit", share(inner.finish()));
        unit.connect("start", c.start()).connect("a", c.input("a", 8));
        c.output("result", unit["result"]);
        c.output("done", c.reg("done", 1).next(unit["done"]));
    });
    const test::ScratchFolder folder;
    std::vector<Experiment> experiments;
    for (const Timing timing : all_timings) {
        const std::string path = folder.path() / std::to_string(experiments.size());
        experiments.push_back({built.design,
                               built.circuit,
                               {.timing = timing, .inputs = {{"a", "5a"}}, .vcd_path = path}});
    }
    CHECK(simulate_together(experiments).at(0).latency_cycles == 3);
    const std::map<std::string, std::vector<std::uint64_t>> expected{
        {"clk", {0, 0, 0, 0, 0}},
        {"rst", {0, 0, 0, 0, 0}},
        {"start", {1, 0, 0, 0, 0}},
        {"a", {0x5a, 0, 0, 0, 0}},
        {"done", {0, 0, 0, 0, 1}},
        {"result", {0, 0x5a, 0x5a, 0x5a, 0x5a}},
        {"unit.value", {0, 0x5a, 0x5a, 0x5a, 0x5a}},
        {"unit.token", {0, 1, 2, 4, 0}}};
    for (const Experiment& experiment : experiments) {
        CHECK(sample_waveform(experiment.options.vcd_path) == expected);
    }
}
