#include "circuit/gates/loading.hpp"

#include <span>

namespace gfsim::circuit {
namespace {

Loading::Local local_loading(const Variant& variant) {
    const Netlist& netlist = variant.netlist;
    const Net first_gate = variant.pins.first_gate();
    std::vector<std::uint32_t> fan_out(first_gate + netlist.gates.size());
    std::vector<std::uint8_t> feeds_logic(fan_out.size());
    for (const Gate& gate : netlist.gates) {
        for (const Net input : gate.inputs) {
            if (is_constant(input)) continue;
            ++fan_out[input];
            feeds_logic[input] = gate.kind != GateKind::xor2;
        }
    }
    for (std::size_t sink = 0; sink < netlist.sinks.size(); ++sink) {
        const Net net = netlist.sinks[sink];
        if (net == unused_net) continue;
        feeds_logic[net] = false;
        if (sink >= variant.pins.first_flip_flop_sink()) ++fan_out[net];
    }
    std::vector<std::uint8_t> is_inner(netlist.gates.size());
    for (std::size_t i = 0; i < is_inner.size(); ++i) {
        is_inner[i] = feeds_logic[first_gate + i] != 0 && fan_out[first_gate + i] == 1 &&
                      netlist.gates[i].kind != GateKind::xor2;
    }
    // A multiplexer that ends a chain is built like the rest of it. Backwards, so that this does
    // not spread.
    for (std::size_t i = is_inner.size(); i-- > 0;) {
        if (netlist.gates[i].kind != GateKind::mux2) continue;
        for (const Net input : netlist.gates[i].inputs) {
            if (input >= first_gate) is_inner[i] |= is_inner[input - first_gate];
        }
    }
    return {std::move(fan_out), std::move(is_inner)};
}

std::int64_t count_buffered(std::span<const std::uint32_t> fan_outs) {
    std::int64_t inputs = 0;
    for (const std::uint32_t fan_out : fan_outs) {
        inputs += fan_out > max_unbuffered_fan_out ? fan_out : 0;
    }
    return inputs;
}

}  // namespace

Loading::Loading(const LoweredCircuit& circuit)
    : lowered(circuit),
      flat(circuit, FlatNetlist::Extent::boundaries),
      flat_fan_out(flat.net_count()),
      flat_is_inner(flat.gates.size()) {
    for (const Variant& variant : lowered.variants()) variants.push_back(local_loading(variant));
    for (int instance = 0; instance < flat.nets.size(); ++instance) {
        const Local& local = variants[lowered.variant_index(instance)];
        const std::vector<Net>& nets = flat.nets[instance];
        const Net first_gate = lowered.variant(instance).pins.first_gate();
        for (Net net = 0; net < nets.size(); ++net) flat_fan_out[nets[net]] += local.fan_out[net];
        for (Net net = first_gate; net < nets.size(); ++net) {
            flat_is_inner[nets[net] - flat.first_gate] = local.is_inner[net - first_gate];
        }
    }
    for (const std::vector<Net>& port : flat.outputs) {
        for (const Net net : port) ++flat_fan_out[net];
    }
}

std::int64_t Loading::buffered_inputs() const {
    std::int64_t inputs = count_buffered(std::span(flat_fan_out).subspan(reset_net));
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const Variant& variant = lowered.variants()[i];
        const std::size_t first_inside = variant.pins.first_gate() + variant.boundary_gates;
        inputs += variant.instances *
                  count_buffered(std::span(variants[i].fan_out).subspan(first_inside));
    }
    return inputs;
}

}  // namespace gfsim::circuit
