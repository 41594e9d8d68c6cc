#include "circuit/block.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::circuit {
namespace {

int port_index(const Block& block, const std::vector<Block::Port>& ports, std::string_view kind,
               std::string_view name) {
    std::vector<std::string> names;
    for (const Block::Port& port : ports) {
        if (port.name == name) return static_cast<int>(names.size());
        names.push_back(port.name);
    }
    throw CircuitError(fmt::format("block '{}': {}", block.name, unknown_name(kind, name, names)));
}

}  // namespace

std::vector<NodeId> Block::Register::inputs() const {
    std::vector<NodeId> nodes{next.value_or(value)};
    for (const Update& update : updates)
        nodes.insert(nodes.end(), {update.condition, update.value});
    return nodes;
}

std::vector<NodeId> Block::sinks() const {
    std::vector<NodeId> read;
    read.reserve(outputs.size());
    for (const Port& port : outputs) read.push_back(port.node);
    for (const Child& child : children)
        read.insert(read.end(), child.inputs.begin(), child.inputs.end());
    for (const Register& reg : registers) std::ranges::copy(reg.inputs(), std::back_inserter(read));
    for (const Probe& probe : probes) read.push_back(probe.node);
    return read;
}

int Block::input_index(std::string_view port) const {
    return port_index(*this, inputs, "input", port);
}

int Block::output_index(std::string_view port) const {
    return port_index(*this, outputs, "output", port);
}

bool has_clock_gates(const Block& block) {
    return std::ranges::any_of(block.registers, &Block::Register::is_gated) ||
           std::ranges::any_of(block.children, [](const Block::Child& child) {
               return has_clock_gates(*child.block);
           });
}

Block bare(Block logic) {
    if (!logic.registers.empty()) {
        throw CircuitError(fmt::format("block '{}' must be bare logic, but has the register '{}'",
                                       logic.name, logic.registers.front().name));
    }
    logic.protocol = {.load = "", .end = "", .interval_cycles = 1};
    for (const Block::Port& port : logic.inputs) logic.protocol.held.push_back(port.name);
    return logic;
}

Block standalone(Block block) {
    if (block.first_form) block.first_form = std::make_shared<Block>(standalone(*block.first_form));
    std::vector<Block::Port> kept;
    for (const Block::Port& port : block.inputs) {
        if (port.copy_of < 0) {
            block.nodes[port.node].amount = static_cast<int>(kept.size());
            kept.push_back(port);
            continue;
        }
        const int width = block.width(port.node);
        block.nodes[port.node] = {.op = Op::state,
                                  .width = width,
                                  .amount = static_cast<int>(block.registers.size()),
                                  .section = Block::multiplexer_section};
        const NodeId load = block.inputs[block.input_index(block.protocol.load)].node;
        block.registers.push_back(
            {port.name, port.node, {{load, block.inputs[port.copy_of].node}}});
    }
    block.inputs = std::move(kept);
    return block;
}

Block silent_until_done(Block block) {
    const auto done = std::ranges::find(block.outputs, block.protocol.end, &Block::Port::name);
    if (done == block.outputs.end() || block.width(done->node) != 1) {
        throw CircuitError(
            fmt::format("block '{}': its operation needs an output 'done' of one bit", block.name));
    }
    if (block.first_form)
        block.first_form = std::make_shared<Block>(silent_until_done(*block.first_form));
    const int section = static_cast<int>(block.sections.size());
    block.sections.push_back({"secrecy", Role::support});
    for (Block::Port& port : block.outputs) {
        const std::optional<Protocol::Stream>& stream = block.protocol.stream;
        if (stream ? port.name != stream->result.data() : &port == &*done) continue;
        const int width = block.width(port.node);
        block.nodes.push_back({.op = Op::times,
                               .width = width,
                               .operands = {done->node, port.node},
                               .section = section});
        block.gate_bound += width;
        port.node = static_cast<NodeId>(block.nodes.size() - 1);
    }
    return block;
}

}  // namespace gfsim::circuit
