#include "circuit/passes/groups.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "circuit/gates/lower_block.hpp"
#include "circuit/ordering.hpp"

namespace gfsim::circuit {
namespace {

/// Nodes that agree in this can be one node without a loop, in this block or across its ports.
struct GroupKey {
    /// How often the longest path to them changes its section.
    int layer = 0;
    int section = -1;
    /// The inputs and the children's outputs that they depend on within the clock.
    std::set<NodeId> ports;

    friend auto operator<=>(const GroupKey&, const GroupKey&) = default;
};

/// The nodes of each group of core logic, ascending.
std::vector<std::vector<NodeId>> find_groups(const Block& block) {
    std::map<GroupKey, std::vector<NodeId>> groups{{GroupKey{}, {}}};
    std::vector<const GroupKey*> keys;
    for (NodeId id = 0; id < block.nodes.size(); ++id) {
        const Node& node = block.nodes[id];
        GroupKey key{.section = is_source(node.op) ? -1 : node.section};
        if (node.op == Op::input || node.op == Op::child_output) key.ports = {id};
        for (const NodeId operand : node.operands) {
            const GroupKey& before = *keys[operand];
            key.layer = std::max(key.layer, before.layer + (before.section == key.section ? 0 : 1));
            key.ports.insert(before.ports.begin(), before.ports.end());
        }
        auto& [stored, nodes] = *groups.try_emplace(std::move(key)).first;
        nodes.push_back(id);
        keys.push_back(&stored);
    }
    std::vector<std::vector<NodeId>> core;
    for (auto& [key, nodes] : groups) {
        if (key.section >= 0 && block.sections[key.section].role == Role::core)
            core.push_back(std::move(nodes));
    }
    return core;
}

/// A group as a block of its own.
struct Piece {
    Piece(const Block& outer, const std::vector<NodeId>& nodes, const std::vector<bool>& is_exit) {
        block.sections = outer.sections;
        std::map<NodeId, NodeId> inner;
        const auto add = [&](NodeId id, Node node) {
            inner[id] = static_cast<NodeId>(block.nodes.size());
            block.nodes.push_back(std::move(node));
        };
        for (const NodeId id : nodes) {
            Node node = outer.nodes[id];
            for (NodeId& operand : node.operands) {
                if (!inner.contains(operand) && outer.nodes[operand].op == Op::constant)
                    add(operand, outer.nodes[operand]);
                if (!inner.contains(operand)) {
                    add(operand,
                        {Op::input, outer.width(operand), {}, static_cast<int>(inputs.size())});
                    block.inputs.push_back({"", inner[operand]});
                    inputs.push_back(operand);
                }
                operand = inner[operand];
            }
            add(id, std::move(node));
            if (!is_exit[id]) continue;
            block.outputs.push_back({"", inner[id]});
            exits.push_back(id);
        }
    }

    Block block;
    /// Nodes of the outer block, in the order of this one's ports.
    std::vector<NodeId> inputs;
    std::vector<NodeId> exits;
};

void replace(Block& block, const Piece& piece, Network gates) {
    const int section = block.nodes[piece.exits.front()].section;
    std::vector<Segment> segments;
    for (int to = 0; const NodeId input : piece.inputs) {
        segments.push_back({static_cast<int>(segments.size()), 0, to, block.width(input)});
        to += block.width(input);
    }
    const auto joined = static_cast<NodeId>(block.nodes.size());
    const auto width = static_cast<int>(gates.outputs.size());
    block.nodes.push_back(
        {Op::wiring, gates.input_bits, piece.inputs, 0, std::move(segments), section});
    block.nodes.push_back({Op::network,
                           width,
                           {joined},
                           0,
                           std::make_shared<const Network>(std::move(gates)),
                           section});
    for (int from = 0; const NodeId exit : piece.exits) {
        block.nodes[exit] = {Op::wiring,
                             block.width(exit),
                             {joined + 1},
                             0,
                             std::vector{Segment{0, from, 0, block.width(exit)}},
                             section};
        from += block.width(exit);
    }
}

/// By node: something outside its group reads it.
std::vector<bool> find_group_exits(const Block& block,
                                   const std::vector<std::vector<NodeId>>& groups) {
    std::vector<const std::vector<NodeId>*> group_of(block.nodes.size());
    for (const std::vector<NodeId>& group : groups) {
        for (const NodeId id : group) group_of[id] = &group;
    }
    std::vector<bool> is_exit(block.nodes.size());
    for (const NodeId node : block.sinks()) is_exit[node] = true;
    for (NodeId id = 0; id < block.nodes.size(); ++id) {
        for (const NodeId operand : block.nodes[id].operands) {
            if (group_of[operand] != group_of[id]) is_exit[operand] = true;
        }
    }
    return is_exit;
}

}  // namespace

Block with_core_logic_rewritten(const Block& block, const NetworkPass& pass) {
    const LoweredBlock lowered(block);
    std::vector<int> levels(lowered.pins.first_gate());
    add_levels(lowered.netlist.gates, levels);

    const std::vector<std::vector<NodeId>> groups = find_groups(block);
    const std::vector<bool> is_exit = find_group_exits(block, groups);
    Block result = block;
    for (const std::vector<NodeId>& group : groups) {
        const Piece piece(block, group, is_exit);
        if (piece.inputs.empty() || piece.exits.empty()) continue;
        std::vector<int> arrivals(first_input_net);
        for (const NodeId input : piece.inputs) {
            for (const Net net : lowered.nets(input)) arrivals.push_back(levels[net]);
        }
        if (std::optional<Network> better = pass(network_of(piece.block), arrivals)) {
            replace(result, piece, std::move(*better));
        }
    }
    return with_ordered_nodes(std::move(result));
}

}  // namespace gfsim::circuit
