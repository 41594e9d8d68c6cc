#include "circuit/gates/lowered_circuit.hpp"

#include <deque>
#include <map>
#include <string>

#include "circuit/gates/lower_block.hpp"
#include "circuit/gates/merge.hpp"

namespace gfsim::circuit {
namespace {

/// Lowers each block once for each pattern of constant inputs, and gives each instance's.
std::vector<const LoweredBlock*> lower_instances(const Circuit& circuit,
                                                 std::deque<LoweredBlock>& storage) {
    std::map<std::pair<const Block*, std::vector<Net>>, const LoweredBlock*> known;
    std::vector<const LoweredBlock*> lowered;
    for (const Circuit::Instance& instance : circuit.instances()) {
        std::vector<Net> input_nets;
        if (instance.parent >= 0) {
            const LoweredBlock& parent = *lowered[instance.parent];
            const auto first = parent.pins.child_inputs.begin() + instance.index_in_parent;
            for (std::uint32_t sink = first[0]; sink < first[1]; ++sink) {
                const Net outer = parent.netlist.sinks[sink];
                input_nets.push_back(is_constant(outer) ? outer
                                                        : first_input_net + sink - first[0]);
            }
        }
        const LoweredBlock*& block = known[{instance.block, input_nets}];
        if (block == nullptr) block = &storage.emplace_back(*instance.block, input_nets);
        lowered.push_back(block);
    }
    return lowered;
}

/// For each instance, a mark on every sink that the top's outputs depend on, in any clock.
std::vector<std::string> find_used_sinks(const Circuit& circuit,
                                         const std::vector<const LoweredBlock*>& lowered) {
    std::vector<std::string> used;
    std::vector<std::vector<bool>> seen;
    for (const LoweredBlock* block : lowered) {
        used.emplace_back(block->netlist.sinks.size(), false);
        seen.emplace_back(block->pins.first_gate() + block->netlist.gates.size());
    }
    const auto pins_of = [&](int instance) -> const Pins& { return lowered[instance]->pins; };
    std::vector<LocalSink> sinks(pins_of(0).outputs.back());
    for (std::uint32_t sink = 0; sink < sinks.size(); ++sink) sinks[sink] = {0, sink};
    std::vector<Net> nets;
    while (!sinks.empty()) {
        const auto [instance, sink] = sinks.back();
        sinks.pop_back();
        used[instance][sink] = true;
        const Pins& pins = pins_of(instance);
        const Netlist& netlist = lowered[instance]->netlist;
        const auto reach = [&nets, &marks = seen[instance]](Net net) {
            if (net < first_input_net || marks[net]) return;
            marks[net] = true;
            nets.push_back(net);
        };
        for (reach(netlist.sinks[sink]); !nets.empty();) {
            const Net net = nets.back();
            nets.pop_back();
            if (net >= pins.first_gate()) {
                for (const Net input : netlist.gates[net - pins.first_gate()].inputs) reach(input);
            } else if (net >= pins.first_flip_flop()) {
                sinks.push_back({instance, pins.sink_of(net)});
            } else if (instance > 0 || net >= pins.inputs.back()) {
                sinks.push_back(across_port(circuit, {instance, net}, pins_of));
            }
        }
    }
    return used;
}

}  // namespace

LoweredCircuit::LoweredCircuit(const Circuit& circuit) : circuit_(circuit) {
    std::deque<LoweredBlock> storage;
    const std::vector<const LoweredBlock*> lowered = lower_instances(circuit, storage);
    const std::vector<std::string> used = find_used_sinks(circuit, lowered);
    std::map<std::pair<const LoweredBlock*, std::string_view>, int> known;
    for (std::size_t i = 0; i < lowered.size(); ++i) {
        const auto [entry, is_new] =
            known.try_emplace({lowered[i], used[i]}, static_cast<int>(variants_.size()));
        if (is_new)
            variants_.push_back(make_variant(*lowered[i]->block, lowered[i]->netlist, used[i]));
        variant_of_.push_back(entry->second);
        ++variants_[entry->second].instances;
    }
}

}  // namespace gfsim::circuit
