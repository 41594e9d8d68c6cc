#include "circuit/gates/netlist.hpp"

#include <algorithm>

namespace gfsim::circuit {
namespace {

std::uint32_t total_width(const Block& block, const std::vector<Block::Port>& ports) {
    std::uint32_t width = 0;
    for (const Block::Port& port : ports) width += block.width(port.node);
    return width;
}

template <typename Item, typename Width>
std::vector<std::uint32_t> lay_out(std::uint32_t first, const std::vector<Item>& items,
                                   const Width& width) {
    std::vector<std::uint32_t> starts{first};
    for (const Item& item : items) starts.push_back(starts.back() + width(item));
    return starts;
}

}  // namespace

Pins::Pins(const Block& block) {
    const auto port_width = [&](const Block::Port& port) { return block.width(port.node); };
    inputs = lay_out(first_input_net, block.inputs, port_width);
    child_outputs = lay_out(inputs.back(), block.children, [](const Block::Child& child) {
        return total_width(*child.block, child.block->outputs);
    });
    registers = lay_out(child_outputs.back(), block.registers,
                        [&](const Block::Register& reg) { return block.width(reg.value); });
    outputs = lay_out(0, block.outputs, port_width);
    child_inputs = lay_out(outputs.back(), block.children, [](const Block::Child& child) {
        return total_width(*child.block, child.block->inputs);
    });
}

int item_at(const std::vector<std::uint32_t>& starts, std::uint32_t bit) {
    return static_cast<int>(std::ranges::upper_bound(starts, bit) - starts.begin()) - 1;
}

}  // namespace gfsim::circuit
