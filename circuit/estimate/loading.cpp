#include "circuit/estimate/loading.hpp"

#include <span>

namespace gfsim::circuit {
namespace {

using Marks = std::vector<std::uint8_t>;

/// By net: a gate drives it and one other reads it, and neither is an XOR. `feeds_logic` marks the
/// nets that some gate other than an XOR reads.
Marks find_links(std::span<const Gate> gates, const std::vector<std::uint32_t>& fan_out,
                 const Marks& feeds_logic) {
    Marks is_link(fan_out.size());
    const std::size_t first_gate = fan_out.size() - gates.size();
    for (std::size_t i = 0; i < gates.size(); ++i) {
        is_link[first_gate + i] = feeds_logic[first_gate + i] != 0 &&
                                  fan_out[first_gate + i] == 1 && gates[i].kind != GateKind::xor2;
    }
    return is_link;
}

Marks find_inner(std::span<const Gate> gates, const std::vector<std::uint32_t>& fan_out,
                 const Marks& is_link) {
    const std::size_t first_gate = fan_out.size() - gates.size();
    Marks is_inner(is_link.end() - std::ssize(gates), is_link.end());
    // The end of a chain is built like the rest of it.
    for (std::size_t i = 0; i < gates.size(); ++i) {
        const GateKind kind = gates[i].kind;
        if (kind != GateKind::mux2 && (kind != GateKind::or2 || fan_out[first_gate + i] > 1))
            continue;
        for (const Net input : gates[i].inputs) is_inner[i] |= is_link[input];
    }
    return is_inner;
}

std::vector<std::uint32_t> count_loads(const Variant& variant, Marks& feeds_logic) {
    const Netlist& netlist = variant.netlist;
    std::vector<std::uint32_t> fan_out(variant.pins.first_gate() + netlist.gates.size());
    feeds_logic.resize(fan_out.size());
    for (const Gate& gate : netlist.gates) {
        for (const Net input : gate.inputs) {
            if (is_constant(input)) continue;
            ++fan_out[input];
            if (gate.kind != GateKind::xor2) feeds_logic[input] = 1;
        }
    }
    for (const Net net : std::span(netlist.sinks).subspan(variant.pins.first_flip_flop_sink())) {
        if (net != unused_net) ++fan_out[net];
    }
    return fan_out;
}

/// A net that is laid flat is a link of its variant if it is one in every instance.
void take_flat_links(const Loading& loading, const Marks& flat_is_link,
                     std::vector<Marks>& is_link) {
    std::vector<bool> seen(is_link.size());
    for (int instance = 0; instance < loading.flat.nets.size(); ++instance) {
        const int index = loading.lowered.variant_index(instance);
        const std::vector<Net>& nets = loading.flat.nets[instance];
        Marks& local = is_link[index];
        const bool is_first = !seen[index];
        for (Net net = 0; net < nets.size(); ++net) {
            local[net] = flat_is_link[nets[net]] != 0 && (is_first || local[net] != 0);
        }
        seen[index] = true;
    }
}

}  // namespace

Marks inner_gates(const FlatNetlist& flat, const std::vector<std::uint32_t>& fan_out) {
    Marks feeds_logic(flat.net_count());
    for (const Gate& gate : flat.gates) {
        if (gate.kind == GateKind::xor2) continue;
        for (const Net input : gate.inputs) feeds_logic[input] = 1;
    }
    return find_inner(flat.gates, fan_out, find_links(flat.gates, fan_out, feeds_logic));
}

Loading::Loading(const LoweredCircuit& circuit)
    : lowered(circuit),
      flat(circuit, FlatNetlist::Extent::boundaries),
      flat_fan_out(flat.net_count()) {
    std::vector<Marks> feeds_logic;
    std::vector<Marks> is_link;
    for (const Variant& variant : lowered.variants()) {
        variants.push_back({count_loads(variant, feeds_logic.emplace_back())});
        is_link.push_back(
            find_links(variant.netlist.gates, variants.back().fan_out, feeds_logic.back()));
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
    const Marks flat_is_link = find_links(flat.gates, flat_fan_out, flat_feeds_logic);
    flat_is_inner = find_inner(flat.gates, flat_fan_out, flat_is_link);
    take_flat_links(*this, flat_is_link, is_link);
    for (std::size_t i = 0; i < variants.size(); ++i) {
        variants[i].is_inner =
            find_inner(lowered.variants()[i].netlist.gates, variants[i].fan_out, is_link[i]);
    }
}

}  // namespace gfsim::circuit
