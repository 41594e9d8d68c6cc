#include "circuit/gates/loading.hpp"

#include <algorithm>
#include <span>

namespace gfsim::circuit {
namespace {

using Marks = std::vector<std::uint8_t>;

/// `feeds_logic` marks the nets that some gate other than an XOR reads.
Marks find_inner(std::span<const Gate> gates, Net first_gate,
                 const std::vector<std::uint32_t>& fan_out, const Marks& feeds_logic) {
    Marks is_inner(gates.size());
    for (std::size_t i = 0; i < gates.size(); ++i) {
        is_inner[i] = feeds_logic[first_gate + i] != 0 && fan_out[first_gate + i] == 1 &&
                      gates[i].kind != GateKind::xor2;
    }
    // A multiplexer that ends a chain is built like the rest of it. Backwards, so that this does
    // not spread.
    for (std::size_t i = gates.size(); i-- > 0;) {
        if (gates[i].kind != GateKind::mux2) continue;
        for (const Net input : gates[i].inputs) {
            if (input >= first_gate) is_inner[i] |= is_inner[input - first_gate];
        }
    }
    return is_inner;
}

Marks find_urgent(std::span<const Gate> gates, Net first_gate,
                  const std::vector<std::uint32_t>& fan_out) {
    Marks is_urgent(gates.size());
    for (std::size_t i = gates.size(); i-- > 0;) {
        if (is_urgent[i] == 0 && fan_out[first_gate + i] <= max_unbuffered_fan_out) continue;
        is_urgent[i] = 1;
        for (const Net input : gates[i].inputs) {
            if (input < first_gate || fan_out[input] != 1) continue;
            is_urgent[input - first_gate] = gates[input - first_gate].kind != GateKind::xor2;
        }
    }
    return is_urgent;
}

Loading::Local local_loading(const Variant& variant, Marks& feeds_logic) {
    const Netlist& netlist = variant.netlist;
    const Net first_gate = variant.pins.first_gate();
    std::vector<std::uint32_t> fan_out(first_gate + netlist.gates.size());
    feeds_logic.resize(fan_out.size());
    for (const Gate& gate : netlist.gates) {
        for (const Net input : gate.inputs) {
            if (is_constant(input)) continue;
            ++fan_out[input];
            if (gate.kind != GateKind::xor2) feeds_logic[input] = 1;
        }
    }
    Marks feeds_only_own_logic = feeds_logic;
    for (std::size_t sink = 0; sink < netlist.sinks.size(); ++sink) {
        const Net net = netlist.sinks[sink];
        if (net == unused_net) continue;
        feeds_only_own_logic[net] = 0;
        if (sink >= variant.pins.first_flip_flop_sink()) ++fan_out[net];
    }
    Marks is_inner = find_inner(netlist.gates, first_gate, fan_out, feeds_only_own_logic);
    return {std::move(fan_out), std::move(is_inner)};
}

void add_outside_loads(Loading& loading) {
    std::vector<bool> seen(loading.variants.size());
    for (int instance = 0; instance < loading.flat.nets.size(); ++instance) {
        const int index = loading.lowered.variant_index(instance);
        std::vector<std::uint32_t>& fan_out = loading.variants[index].fan_out;
        const std::vector<Net>& nets = loading.flat.nets[instance];
        for (Net net = 0; net < nets.size(); ++net) {
            const std::uint32_t whole = loading.flat_fan_out[nets[net]];
            fan_out[net] = seen[index] ? std::min(fan_out[net], whole) : whole;
        }
        seen[index] = true;
    }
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
      flat_fan_out(flat.net_count()) {
    std::vector<Marks> feeds_logic;
    for (const Variant& variant : lowered.variants()) {
        variants.push_back(local_loading(variant, feeds_logic.emplace_back()));
    }
    Marks flat_feeds_logic(flat.net_count());
    for (int instance = 0; instance < flat.nets.size(); ++instance) {
        const int index = lowered.variant_index(instance);
        const std::vector<Net>& nets = flat.nets[instance];
        for (Net net = 0; net < nets.size(); ++net) {
            flat_fan_out[nets[net]] += variants[index].fan_out[net];
            flat_feeds_logic[nets[net]] |= feeds_logic[index][net];
        }
    }
    for (const std::vector<Net>& port : flat.outputs) {
        for (const Net net : port) ++flat_fan_out[net];
    }
    flat_is_inner = find_inner(flat.gates, flat.first_gate, flat_fan_out, flat_feeds_logic);
    flat_is_urgent = find_urgent(flat.gates, flat.first_gate, flat_fan_out);
    add_outside_loads(*this);
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const Variant& variant = lowered.variants()[i];
        variants[i].is_urgent =
            find_urgent(variant.netlist.gates, variant.pins.first_gate(), variants[i].fan_out);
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
