#include <algorithm>

#include "circuit/passes/chains.hpp"
#include "circuit/passes/choices.hpp"
#include "circuit/passes/groups.hpp"
#include "circuit/passes/hierarchy.hpp"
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
    Network network = merged(with_choices_as_sums(given), arrivals);
    for (int round = 0; round < max_rounds; ++round) {
        network = merged(with_sums_rebuilt(network, arrivals), arrivals);
        if (size_of(network) >= size_of(best ? *best : given)) break;
        best = network;
    }
    return best;
}

}  // namespace

Block optimized(const Block& block) {
    return with_each_block_rewritten(block, [](const Block& given) {
        Block result = with_core_logic_rewritten(without_long_chains(given), improved);
        result.first_form = std::make_shared<Block>(given);
        return result;
    });
}

}  // namespace gfsim::circuit
