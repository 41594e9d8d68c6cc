#include "circuit/gates/network.hpp"

#include <algorithm>
#include <numeric>

#include "circuit/gates/lower_block.hpp"

namespace gfsim::circuit {

Word network(Network gates, Word input) {
    Builder& c = input.builder();
    c.require_width(input, gates.input_bits, "a network of gates");
    const std::int64_t count = std::ssize(gates.gates);
    const auto width = static_cast<int>(gates.outputs.size());
    return c.add({Op::network, width, {}, 0, std::make_shared<const Network>(std::move(gates))},
                 {input}, count);
}

Network network_of(const Block& block) {
    LoweredBlock lowered(block);
    for (Gate& gate : lowered.netlist.gates) gate.is_mask = !gate.is_core(block);
    return trimmed({static_cast<int>(lowered.pins.first_gate() - first_input_net),
                    std::move(lowered.netlist.gates), std::move(lowered.netlist.sinks)});
}

Network trimmed(Network gates) {
    const Net first_gate = gates.first_gate();
    std::vector<bool> is_needed(gates.net_count());
    for (const Net net : gates.outputs) is_needed[net] = true;
    for (Net net = is_needed.size(); net-- > first_gate;) {
        if (!is_needed[net]) continue;
        for (const Net input : gates.gates[net - first_gate].inputs) is_needed[input] = true;
    }
    std::vector<Net> renamed(is_needed.size());
    std::iota(renamed.begin(), renamed.begin() + first_gate, 0);
    Net next = first_gate;
    for (Net net = first_gate; net < is_needed.size(); ++net) {
        if (!is_needed[net]) continue;
        Gate& gate = gates.gates[next - first_gate] = gates.gates[net - first_gate];
        for (Net& input : gate.inputs) input = renamed[input];
        renamed[net] = next++;
    }
    gates.gates.resize(next - first_gate);
    for (Net& net : gates.outputs) net = renamed[net];
    return gates;
}

void evaluate(std::span<const Gate> gates, std::vector<std::uint64_t>& values) {
    values[low_net] = 0;
    values[high_net] = ~std::uint64_t{0};
    for (const Gate& gate : gates) {
        const auto [a, b, c] = gate.inputs;
        values.push_back(output_of(gate.kind, values[a], values[b], values[c]));
    }
}

void add_levels(std::span<const Gate> gates, std::vector<int>& levels) {
    for (const Gate& gate : gates) {
        const auto [a, b, c] = gate.inputs;
        levels.push_back(1 + std::max({levels[a], levels[b], levels[c]}));
    }
}

}  // namespace gfsim::circuit
