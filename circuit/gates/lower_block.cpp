#include "circuit/gates/lower_block.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "circuit/gates/lower_operation.hpp"

namespace gfsim::circuit {

LoweredBlock::LoweredBlock(const Block& block) : LoweredBlock(block, {}) {}

LoweredBlock::LoweredBlock(const Block& source, std::span<const Net> input_nets)
    : block(&source), pins(source), first_net_{0} {
    for (const Node& node : block->nodes) first_net_.push_back(first_net_.back() + node.width);
    nets_.resize(first_net_.back(), low_net);

    std::int64_t own_gate_bound = block->gate_bound;
    for (const Block::Child& child : block->children) own_gate_bound -= child.block->gate_bound;
    GateBuilder gates(pins.first_gate(), own_gate_bound);
    std::vector<Nets> operands;
    std::vector<Net> flip_flop_inputs;
    auto reg = block->registers.begin();
    const auto lower_registers_before = [&](NodeId end) {
        for (; reg != block->registers.end() && std::ranges::max(reg->inputs()) < end; ++reg) {
            lower_updates(*reg, gates, flip_flop_inputs);
        }
    };
    for (NodeId id = 0; id < block->nodes.size(); ++id) {
        const Node& node = block->nodes[id];
        const std::span out(nets_.data() + first_net_[id], node.width);
        if (is_source(node.op)) {
            lower_source(node, input_nets, out);
            continue;
        }
        lower_registers_before(id);
        operands.clear();
        for (const NodeId operand : node.operands) operands.push_back(nets(operand));
        gates.begin_node(id, block->sections[node.section].role);
        lower_operation(gates, node, operands, out);
    }
    lower_registers_before(block->nodes.size());
    netlist.gates = gates.take_gates();

    const auto add_sinks = [&](NodeId node) {
        netlist.sinks.insert(netlist.sinks.end(), nets(node).begin(), nets(node).end());
    };
    for (const Block::Port& port : block->outputs) add_sinks(port.node);
    for (const Block::Child& child : block->children) {
        for (const NodeId input : child.inputs) add_sinks(input);
    }
    netlist.sinks.insert(netlist.sinks.end(), flip_flop_inputs.begin(), flip_flop_inputs.end());
}

void LoweredBlock::lower_updates(const Block::Register& reg, GateBuilder& gates,
                                 std::vector<Net>& inputs) const {
    const Nets otherwise = nets(reg.next.value_or(reg.value));
    const auto bits = inputs.insert(inputs.end(), otherwise.begin(), otherwise.end());
    gates.begin_updates(reg.value);
    const auto choose = [&](Net condition, Nets if_one) {
        for (int i = 0; i < otherwise.size(); ++i)
            bits[i] = gates.mux(condition, if_one[i], bits[i]);
    };
    if (!reg.is_gated) {
        for (const auto& [condition, value] : reg.updates | std::views::reverse)
            choose(nets(condition)[0], nets(value));
        return;
    }
    // The last multiplexers stand for the clock gate, so engines need know of no other clock.
    std::vector<Net> conditions;
    std::ranges::copy(nets(reg.updates.back().value), bits);
    for (const auto& [condition, value] : reg.updates | std::views::reverse) {
        conditions.push_back(nets(condition)[0]);
        choose(conditions.back(), nets(value));
    }
    const std::vector<Net> data(bits, inputs.end());
    std::ranges::copy(otherwise, bits);
    choose(gates.tree(GateKind::or2, conditions), data);
}

void LoweredBlock::lower_source(const Node& node, std::span<const Net> input_nets,
                                std::span<Net> out) const {
    const auto count_from = [&](Net first) { std::iota(out.begin(), out.end(), first); };
    if (node.op == Op::constant) {
        for (int i = 0; i < node.width; ++i) out[i] = node.bits()[i] ? high_net : low_net;
    } else if (node.op == Op::reset) {
        out[0] = reset_net;
    } else if (node.op == Op::state) {
        count_from(pins.registers[node.amount]);
    } else if (node.op == Op::child_output) {
        const auto [child, port] = node.child_port();
        count_from(pins.child_outputs[child] + Pins(*block->children[child].block).outputs[port]);
    } else {
        count_from(pins.inputs[node.amount]);
        if (input_nets.empty()) return;
        for (Net& net : out) net = input_nets[net - first_input_net];
    }
}

}  // namespace gfsim::circuit
