#include "circuit/block.hpp"

#include <fmt/core.h>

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

int Block::input_index(std::string_view port) const {
    return port_index(*this, inputs, "input", port);
}

int Block::output_index(std::string_view port) const {
    return port_index(*this, outputs, "output", port);
}

Block standalone(Block block) {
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
        block.registers.push_back({port.name, port.node, static_cast<NodeId>(block.nodes.size())});
        block.nodes.push_back({.op = Op::select,
                               .width = width,
                               .operands = {block.inputs[block.input_index("start")].node,
                                            block.inputs[port.copy_of].node, port.node},
                               .section = Block::multiplexer_section});
    }
    block.inputs = std::move(kept);
    return block;
}

}  // namespace gfsim::circuit
