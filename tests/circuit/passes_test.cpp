#include "circuit/passes/passes.hpp"

#include <catch2/catch.hpp>
#include <deque>

#include "circuit/engine/word_engine.hpp"
#include "circuit/passes/chains.hpp"
#include "circuit/passes/cuts.hpp"
#include "circuit/passes/merging.hpp"
#include "circuit/passes/sums.hpp"
#include "circuit/verify/lockstep.hpp"
#include "tests/circuit/random_logic.hpp"

using namespace gfsim;
using namespace gfsim::circuit;

namespace {

std::vector<std::uint64_t> outputs_of(const Network& network) {
    std::vector<std::uint64_t> values(network.first_gate());
    std::ranges::generate(values, std::mt19937_64(7));
    evaluate(network.gates, values);
    std::vector<std::uint64_t> outputs;
    outputs.reserve(network.outputs.size());
    for (const Net net : network.outputs) outputs.push_back(values[net]);
    return outputs;
}

int depth_of(const Network& network) {
    std::vector<int> levels(network.first_gate());
    add_levels(network.gates, levels);
    int depth = 0;
    for (const Net net : network.outputs) depth = std::max(depth, levels[net]);
    return depth;
}

/// Steps `given` as words and `result` as gates.
void require_same_behaviour(const Block& given, const Block& result) {
    const Circuit words(share(given));
    const Circuit gates(share(result));
    const FlatNetlist flat((LoweredCircuit(gates)));
    WordEngine before(words);
    GateEngine after(flat);
    std::mt19937_64 generator;
    for (int edge = 0; edge < 8; ++edge) {
        for (const int port : {0, 1}) {
            const Bits value = Bits::random(given.width(given.inputs[port].node), generator);
            before.set_input(port, value);
            after.set_input(port, value);
        }
        before.step();
        after.step();
        for (const int port : {0, 1}) REQUIRE(before.output(port) == after.output(port, 0));
    }
}

}  // namespace

TEST_CASE("merging gates and rebuilding sums keep the function, and add no gate and no level") {
    const auto pass = GENERATE(merged, with_sums_rebuilt);
    std::size_t saved = 0;
    for (int seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        const Network given = network_of(RandomLogic(seed).build_bare());
        const Network result = pass(given, std::vector<int>(given.first_gate()));
        REQUIRE(outputs_of(result) == outputs_of(given));
        REQUIRE(result.gates.size() <= given.gates.size());
        CHECK(depth_of(result) <= depth_of(given));
        saved += given.gates.size() - result.gates.size();
    }
    CHECK(saved > 0);
}

TEST_CASE("shortening chains and optimising keep every clock of random circuits") {
    for (int seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        const Block given = RandomLogic(seed).build(/*widest=*/40);
        require_same_behaviour(given, without_long_chains(given));
        require_same_behaviour(given, optimized(given));
    }
}

TEST_CASE("a pipeline of random logic gives each result so many clocks later") {
    for (int seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        const int stages = 1 + seed % max_stages;
        const Circuit logic(share(RandomLogic(seed).build_bare()));
        const Circuit pipeline(share(pipelined(logic.top(), stages)));
        const Block& top = pipeline.top();
        WordEngine bare(logic);
        Lockstep engines(pipeline, FlatNetlist(LoweredCircuit(pipeline)), active_isa());
        std::mt19937_64 generator;
        std::deque<Bits> expected;
        engines.set_level(top.input_index("start"), true);
        for (int edge = 0; edge < stages + 4; ++edge) {
            for (const Block::Port& port : logic.top().inputs) {
                const Bits value = Bits::random(logic.top().width(port.node), generator);
                bare.set_input(logic.top().input_index(port.name), value);
                engines.set_input(top.input_index(port.name), value);
            }
            expected.push_back(bare.output(1));
            engines.step();
            REQUIRE(engines.level(top.output_index("done")) == (edge >= stages));
            if (edge >= stages)
                REQUIRE(engines.output(top.output_index("last")) == expected[edge - stages]);
        }
    }
}

TEST_CASE("no stage is deeper than it must be") {
    for (int seed = 0; seed < 40; ++seed) {
        const Network network = network_of(RandomLogic(seed).build_bare());
        const int stages = 2 + seed % 4;
        const std::vector<int> stage_of = assign_stages(network, stages, 0);
        std::vector<int> levels(network.first_gate());
        for (const Gate& gate : network.gates) {
            int level = 1;
            for (const Net input : gate.inputs) {
                REQUIRE(stage_of[input] <= stage_of[levels.size()]);
                if (stage_of[input] == stage_of[levels.size()])
                    level = std::max(level, levels[input] + 1);
            }
            levels.push_back(level);
        }
        CHECK(std::ranges::max(levels) == ceil_div(depth_of(network), stages));
    }
}

TEST_CASE("a cut falls where the fewest nets cross it") {
    // Three levels in two stages: 8 bits narrow to 4 and then to 2, and widen to 3.
    Builder c("waist");
    const Word x = c.input("x", 8);
    const Word four = x.slice(0, 4) & x.slice(4, 4);
    const Word two = four.slice(0, 2) ^ four.slice(2, 2);
    c.output("y", concat({two[0] & two[1], two[0] ^ two[1], two[0] | two[1]}));
    const Block pipeline = pipelined(c.finish(), 2);
    const auto cut = std::ranges::find(pipeline.registers, "cut_1", &Block::Register::name);
    CHECK(pipeline.width(cut->value) == 2);
}
