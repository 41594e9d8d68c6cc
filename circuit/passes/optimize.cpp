#include <algorithm>
#include <random>

#include "base/errors.hpp"
#include "circuit/gates/lower_block.hpp"
#include "circuit/passes/chains.hpp"
#include "circuit/passes/groups.hpp"
#include "circuit/passes/merging.hpp"
#include "circuit/passes/passes.hpp"
#include "circuit/passes/sums.hpp"

namespace gfsim::circuit {
namespace {

int deepest_level(const Network& network, std::span<const int> arrivals) {
    std::vector<int> levels(arrivals.begin(), arrivals.end());
    add_levels(network.gates, levels);
    return levels[std::ranges::max(network.outputs, {}, [&](Net net) { return levels[net]; })];
}

std::optional<Network> improved(const Network& given, std::span<const int> arrivals) {
    const auto size_of = [&](const Network& network) {
        return std::pair(deepest_level(network, arrivals), network.gates.size());
    };
    // Each round can leave gates with one reader, and so larger trees for the next.
    constexpr int max_rounds = 3;
    std::optional<Network> best;
    Network network = merged(given, arrivals);
    for (int round = 0; round < max_rounds; ++round) {
        network = merged(with_sums_rebuilt(network, arrivals), arrivals);
        if (size_of(network) >= size_of(best ? *best : given)) break;
        best = network;
    }
    return best;
}

/// Both have the same ports, children and registers. All of those get random values.
void require_same_logic(const Block& given, const Block& result) {
    constexpr int rounds = 4;
    const std::array lowered{LoweredBlock(given), LoweredBlock(result)};
    std::mt19937_64 generator;
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::uint64_t> before(lowered[0].pins.first_gate());
        std::ranges::generate(before, std::ref(generator));
        std::vector<std::uint64_t> after = before;
        evaluate(lowered[0].netlist.gates, before);
        evaluate(lowered[1].netlist.gates, after);
        if (!std::ranges::equal(
                lowered[0].netlist.sinks, lowered[1].netlist.sinks, {},
                [&](Net net) { return before[net]; }, [&](Net net) { return after[net]; })) {
            throw CircuitError("block '" + given.name + "': a pass has changed what it computes");
        }
    }
}

Block optimized(const Block& block, std::map<const Block*, BlockPtr>& children) {
    Block result = with_core_logic_rewritten(without_long_chains(block), improved);
    require_same_logic(block, result);
    result.first_form = std::make_shared<Block>(block);
    for (Block::Child& child : result.children) {
        if (!child.block->operation.empty()) continue;
        BlockPtr& known = children[child.block.get()];
        if (!known) known = share(optimized(*child.block, children));
        result.gate_bound += known->gate_bound - child.block->gate_bound;
        child.block = known;
    }
    return result;
}

}  // namespace

Block optimized(const Block& block) {
    std::map<const Block*, BlockPtr> children;
    return optimized(block, children);
}

}  // namespace gfsim::circuit
