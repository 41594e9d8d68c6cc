#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// The nodes that `roots` depend on, each after its operands. `operands(node)` gives a range of
/// nodes; `on_loop(nodes)` is called with a combinational loop and must throw. It does not recurse,
/// because a user's circuit can be a chain of any length.
template <typename Operands, typename OnLoop>
std::vector<NodeId> dependency_order(std::size_t node_count, const std::vector<NodeId>& roots,
                                     const Operands& operands, const OnLoop& on_loop) {
    enum class Mark : std::uint8_t { unseen, open, ordered };
    std::vector<Mark> marks(node_count, Mark::unseen);
    std::vector<NodeId> order;
    std::vector<NodeId> path;
    std::vector<std::size_t> visited_operands;
    const auto enter = [&](NodeId node) {
        if (marks[node] == Mark::open) {
            on_loop(std::vector<NodeId>(std::ranges::find(path, node), path.end()));
        }
        if (marks[node] != Mark::unseen) return;
        marks[node] = Mark::open;
        path.push_back(node);
        visited_operands.push_back(0);
    };
    for (const NodeId root : roots) {
        enter(root);
        while (!path.empty()) {
            const auto& below = operands(path.back());
            if (visited_operands.back() < below.size()) {
                enter(below[visited_operands.back()++]);
                continue;
            }
            marks[path.back()] = Mark::ordered;
            order.push_back(path.back());
            path.pop_back();
            visited_operands.pop_back();
        }
    }
    return order;
}

/// Renumbers the nodes so that each follows its operands, and drops the unused ones.
/// Throws CircuitError for a combinational loop.
Block with_ordered_nodes(Block block);

}  // namespace gfsim::circuit
