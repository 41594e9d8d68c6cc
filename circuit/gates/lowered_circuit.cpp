#include "circuit/gates/lowered_circuit.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <set>
#include <span>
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
    // A net is followed once. Going down the nets of an instance reads its gates in their order.
    constexpr char reached = 1;
    constexpr char followed = 3;
    std::vector<std::string> used;
    std::vector<std::string> marks;
    for (const LoweredBlock* block : lowered) {
        used.emplace_back(block->netlist.sinks.size(), false);
        marks.emplace_back(first_input_net, followed)
            .resize(block->pins.first_gate() + block->netlist.gates.size());
    }
    const auto pins_of = [&](int instance) -> const Pins& { return lowered[instance]->pins; };
    std::set<int> unfinished;
    const auto use = [&](LocalSink at) {
        used[at.instance][at.sink] = true;
        char& mark = marks[at.instance][lowered[at.instance]->netlist.sinks[at.sink]];
        if (mark == 0) unfinished.insert(at.instance);
        mark |= reached;
    };
    for (std::uint32_t sink = 0; sink < pins_of(0).outputs.back(); ++sink) use({0, sink});
    while (!unfinished.empty()) {
        const int instance = unfinished.extract(unfinished.begin()).value();
        const Pins& pins = pins_of(instance);
        const Net first_gate = pins.first_gate();
        const std::span gates(lowered[instance]->netlist.gates);
        char* const mark = marks[instance].data();
        for (Net net = marks[instance].size(); net-- > first_input_net;) {
            if (mark[net] != reached) {
                const void* const next = memrchr(mark, reached, net);
                if (next == nullptr) break;
                net = static_cast<const char*>(next) - mark;
            }
            mark[net] = followed;
            if (net >= first_gate) {
                const auto [a, b, c] = gates[net - first_gate].inputs;
                mark[a] |= reached;
                mark[b] |= reached;
                if (c != low_net) mark[c] |= reached;
            } else if (net >= pins.first_flip_flop()) {
                use({instance, pins.sink_of(net)});
            } else if (instance > 0 || net >= pins.inputs.back()) {
                use(across_port(circuit, {instance, net}, pins_of));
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
