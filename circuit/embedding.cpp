#include <utility>

#include "circuit/builder.hpp"

namespace gfsim::circuit {

std::vector<Word> Builder::embed(const Block& logic, const std::vector<Word>& inputs,
                                 bool flatten) {
    if (!logic.registers.empty()) {
        fail("'" + logic.name + "' must be bare logic, but has the register '" +
             logic.registers.front().name + "'");
    }
    for (const std::string& line : logic.notes) note(line);
    std::int64_t own_gates = logic.gate_bound;
    std::vector<std::vector<Word>> child_inputs;
    std::vector<std::vector<Word>> child_outputs;
    for (const Block::Child& child : logic.children) {
        own_gates -= child.block->gate_bound;
        std::vector<Word>& wires = child_inputs.emplace_back();
        for (const Block::Port& port : child.block->inputs)
            wires.push_back(wire(child.name + "_" + port.name, child.block->width(port.node)));
        if (flatten) {
            child_outputs.push_back(embed(*child.block, wires, flatten));
            continue;
        }
        const Child instance = instantiate(child.name, child.block);
        for (std::size_t i = 0; i < wires.size(); ++i)
            instance.connect(child.block->inputs[i].name, wires[i]);
        child_outputs.emplace_back();
        for (const Block::Port& port : child.block->outputs)
            child_outputs.back().push_back(instance[port.name]);
    }
    count_gates(own_gates);

    std::vector<Word> words;
    for (Node node : logic.nodes) {
        if (node.op == Op::input) {
            words.push_back(inputs.at(node.amount));
        } else if (node.op == Op::child_output) {
            words.push_back(child_outputs[node.child_port().child][node.child_port().port]);
        } else {
            std::vector<Word> operands;
            for (const NodeId operand : std::exchange(node.operands, {}))
                operands.push_back(words[operand]);
            const Section section(*this, logic.sections[node.section].name,
                                  logic.sections[node.section].role);
            words.push_back(add(std::move(node), operands, 0));
        }
    }
    for (const auto& [node, name] : logic.names) words[node].named(name);
    for (std::size_t child = 0; child < child_inputs.size(); ++child) {
        for (std::size_t port = 0; port < child_inputs[child].size(); ++port) {
            Wire(child_inputs[child][port]).drive(words[logic.children[child].inputs[port]]);
        }
    }
    std::vector<Word> outputs;
    outputs.reserve(logic.outputs.size());
    for (const Block::Port& port : logic.outputs) outputs.push_back(words[port.node]);
    return outputs;
}

}  // namespace gfsim::circuit
