#include "circuit/gates/flat_netlist.hpp"

#include <numeric>

namespace gfsim::circuit {
namespace {

/// Gives a net its place in the flat netlist, after all that it depends on.
void place(const LoweredCircuit& lowered, LocalNet wanted, std::vector<LocalNet>& pending,
           FlatNetlist& flat) {
    const auto pins_of = [&](int instance) -> const Pins& {
        return lowered.variant(instance).pins;
    };
    for (pending.assign(1, wanted); !pending.empty();) {
        const auto [instance, net] = pending.back();
        const std::size_t waiting = pending.size();
        const auto placed = [&](int owner, Net local) {
            if (local == unused_net) return low_net;
            if (flat.nets[owner][local] == unused_net) pending.push_back({owner, local});
            return flat.nets[owner][local];
        };
        Net& result = flat.nets[instance][net];
        const Variant& variant = lowered.variant(instance);
        if (result != unused_net) {
            pending.pop_back();
        } else if (net < variant.pins.first_gate()) {
            const auto [owner, sink] = across_port(lowered.circuit(), {instance, net}, pins_of);
            result = placed(owner, lowered.variant(owner).netlist.sinks[sink]);
        } else {
            Gate gate = variant.netlist.gates[net - variant.pins.first_gate()];
            for (Net& input : gate.inputs) input = placed(instance, input);
            if (pending.size() > waiting) continue;
            result = static_cast<Net>(flat.net_count());
            flat.gates.push_back(gate);
            flat.gate_instances.push_back(instance);
        }
    }
}

}  // namespace

FlatNetlist::FlatNetlist(const LoweredCircuit& lowered, Extent extent)
    : inputs(lowered.variant(0).pins.inputs), registers{inputs.back()} {
    for (const Circuit::Register& reg : lowered.circuit().registers()) {
        registers.push_back(registers.back() + reg.width);
    }
    first_flip_flop = registers.front();
    first_gate = registers.back();

    const int instances = static_cast<int>(lowered.circuit().instances().size());
    Net next_flip_flop = first_flip_flop;
    for (int i = 0; i < instances; ++i) {
        const Variant& variant = lowered.variant(i);
        const Pins& pins = variant.pins;
        const std::size_t gate_count =
            extent == Extent::whole ? variant.netlist.gates.size() : variant.boundary_gates;
        const auto first = nets.emplace_back(pins.first_gate() + gate_count, unused_net).begin();
        std::iota(first, first + (i == 0 ? inputs.back() : first_input_net), 0);
        std::iota(first + pins.first_flip_flop(), first + pins.first_gate(), next_flip_flop);
        next_flip_flop += pins.first_gate() - pins.first_flip_flop();
    }

    std::vector<LocalNet> pending;
    for (int i = 0; i < instances; ++i) {
        for (Net net = 0; net < nets[i].size(); ++net) {
            if (nets[i][net] == unused_net) place(lowered, {i, net}, pending, *this);
        }
    }

    const Variant& top = lowered.variant(0);
    for (std::size_t port = 0; port + 1 < top.pins.outputs.size(); ++port) {
        std::vector<Net>& bits = outputs.emplace_back();
        for (auto sink = top.pins.outputs[port]; sink < top.pins.outputs[port + 1]; ++sink) {
            bits.push_back(nets[0][top.netlist.sinks[sink]]);
        }
    }
    for (int i = 0; extent == Extent::whole && i < instances; ++i) {
        const Variant& variant = lowered.variant(i);
        auto sink = variant.netlist.sinks.begin() + variant.pins.first_flip_flop_sink();
        for (Net net = variant.pins.first_flip_flop(); net < variant.pins.first_gate();
             ++net, ++sink) {
            flip_flop_inputs.push_back(*sink == unused_net ? unused_net : nets[i][*sink]);
        }
        for (const int flip_flops : variant.gated_flip_flops)
            clock_gates.push_back({nets[i][*sink++], flip_flops});
    }
}

std::vector<std::uint32_t> FlatNetlist::count_loads() const {
    std::vector<std::uint32_t> loads(net_count());
    const auto count = [&](const auto& sinks) {
        for (const Net net : sinks) {
            if (net != unused_net) ++loads[net];
        }
    };
    for (const Gate& gate : gates) count(gate.inputs);
    for (const std::vector<Net>& port : outputs) count(port);
    count(flip_flop_inputs);
    for (const ClockGate& gate : clock_gates) ++loads[gate.enable];
    return loads;
}

}  // namespace gfsim::circuit
