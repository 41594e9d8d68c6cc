#include "circuit/passes/hierarchy.hpp"

#include <algorithm>
#include <random>

#include "base/errors.hpp"
#include "circuit/gates/lower_block.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::circuit {
namespace {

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

Block rewritten_throughout(const Block& block, const std::function<Block(const Block&)>& rewrite,
                           std::map<const Block*, BlockPtr>& children) {
    Block result = rewrite(block);
    require_same_logic(block, result);
    for (Block::Child& child : result.children) {
        if (!child.block->operation.empty()) continue;
        BlockPtr& known = children[child.block.get()];
        if (!known) known = share(rewritten_throughout(*child.block, rewrite, children));
        result.gate_bound += known->gate_bound - child.block->gate_bound;
        child.block = known;
    }
    return result;
}

}  // namespace

Block with_each_block_rewritten(const Block& block,
                                const std::function<Block(const Block&)>& rewrite) {
    std::map<const Block*, BlockPtr> children;
    return rewritten_throughout(block, rewrite, children);
}

}  // namespace gfsim::circuit
