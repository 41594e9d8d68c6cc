#include "circuit/estimate/timing.hpp"

namespace gfsim::circuit {
namespace {

void load_with_flip_flops(std::span<const Net> nets, const DelayModel& model, TimedGates& timed) {
    for (const Net net : nets) {
        if (net != unused_net)
            model.add(timed.loads[net], DelayModel::input_of(model.flip_flop(), 0));
    }
}

void load_with_gates(const DelayModel& model, TimedGates& timed) {
    for (std::size_t i = timed.gates.size(); i-- > 0;) {
        const Gate& gate = timed.gates[i];
        const NetLoad pin = DelayModel::input_of(
            model.gate(gate.kind), timed.loads[timed.net(i)].latest_ns + timed.delay_ns(model, i));
        for (const Net input : gate.inputs) {
            if (is_constant(input)) continue;
            if (timed.fan_out[input] == 1) {
                timed.loads[input] = pin;
            } else {
                model.add(timed.loads[input], pin);
            }
        }
    }
}

TimedGates time_inside(const Variant& variant, const Loading::Local& local,
                       const DelayModel& model) {
    TimedGates timed{std::span(variant.netlist.gates).subspan(variant.boundary_gates),
                     std::span(local.is_inner).subspan(variant.boundary_gates), local.fan_out,
                     std::vector<NetLoad>(local.fan_out.size())};
    load_with_flip_flops(
        std::span(variant.netlist.sinks).subspan(variant.pins.first_flip_flop_sink()), model,
        timed);
    load_with_gates(model, timed);
    return timed;
}

TimedGates time_flat(const Loading& loading, const std::vector<TimedGates>& inside,
                     const DelayModel& model) {
    const FlatNetlist& flat = loading.flat;
    TimedGates timed{flat.gates, loading.flat_is_inner, loading.flat_fan_out,
                     std::vector<NetLoad>(flat.net_count())};
    for (const std::vector<Net>& port : flat.outputs) load_with_flip_flops(port, model, timed);
    for (int instance = 0; instance < flat.nets.size(); ++instance) {
        const std::vector<NetLoad>& loads = inside[loading.lowered.variant_index(instance)].loads;
        const std::vector<Net>& nets = flat.nets[instance];
        for (Net net = reset_net; net < nets.size(); ++net) {
            if (!loads[net].is_empty()) model.add(timed.loads[nets[net]], loads[net]);
        }
    }
    load_with_gates(model, timed);
    return timed;
}

}  // namespace

Timing::Timing(const Loading& gates, const CellTechnology& technology)
    : loading(gates), model(technology) {
    for (std::size_t i = 0; i < loading.variants.size(); ++i) {
        inside.push_back(time_inside(loading.lowered.variants()[i], loading.variants[i], model));
    }
    flat = time_flat(loading, inside, model);
    for (Net net = loading.flat.first_gate; net-- > reset_net;) {
        const double total_ns = flat.loads[net].latest_ns + source_delay_ns(net);
        if (flat.fan_out[net] == 0 || total_ns < longest_ns) continue;
        longest_ns = total_ns;
        critical_source = net;
    }
}

}  // namespace gfsim::circuit
