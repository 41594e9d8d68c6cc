#include "circuit/ordering.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::circuit {
namespace {

/// Every place outside the nodes themselves that refers to a node.
std::vector<NodeId*> references(Block& block) {
    std::vector<NodeId*> places;
    places.reserve(block.inputs.size() + 2 * block.registers.size() + block.outputs.size());
    for (Block::Port& port : block.inputs) places.push_back(&port.node);
    for (Block::Register& reg : block.registers) places.push_back(&reg.value);
    for (Block::Child& child : block.children) {
        for (NodeId& input : child.inputs) places.push_back(&input);
    }
    for (Block::Register& reg : block.registers) {
        for (auto& [condition, value] : reg.updates)
            places.insert(places.end(), {&condition, &value});
        if (reg.next) places.push_back(&*reg.next);
    }
    for (Block::Port& port : block.outputs) places.push_back(&port.node);
    for (Block::Probe& probe : block.probes) places.push_back(&probe.node);
    return places;
}

}  // namespace

Block with_ordered_nodes(Block block) {
    const std::vector<NodeId*> places = references(block);
    std::vector<NodeId> roots;
    roots.reserve(places.size());
    for (const NodeId* place : places) roots.push_back(*place);

    const std::vector<NodeId> order = dependency_order(
        block.nodes.size(), roots,
        [&](NodeId node) -> const auto& { return block.nodes[node].operands; },
        [&](const std::vector<NodeId>& loop) {
            std::vector<std::string> names;
            for (const NodeId node : loop) {
                if (block.names.contains(node)) names.push_back(quote(block.names[node]));
            }
            throw CircuitError(fmt::format("block '{}': a combinational loop runs through {}",
                                           block.name, boost::join(names, ", ")));
        });

    constexpr NodeId dropped = ~NodeId{0};
    std::vector<NodeId> new_id(block.nodes.size(), dropped);
    std::vector<Node> nodes;
    nodes.reserve(order.size());
    for (const NodeId old_id : order) {
        new_id[old_id] = static_cast<NodeId>(nodes.size());
        nodes.push_back(std::move(block.nodes[old_id]));
        for (NodeId& operand : nodes.back().operands) operand = new_id[operand];
    }
    std::map<NodeId, std::string> names;
    for (auto& [old_id, name] : block.names) {
        if (new_id[old_id] != dropped) names.emplace(new_id[old_id], std::move(name));
    }
    for (NodeId* place : places) *place = new_id[*place];
    block.nodes = std::move(nodes);
    block.names = std::move(names);
    return block;
}

}  // namespace gfsim::circuit
