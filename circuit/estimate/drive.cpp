#include "circuit/estimate/drive.hpp"

namespace gfsim::circuit {
namespace {

/// Sizing shortens the longest paths until it meets others. A gate's share in it fades out over
/// this much slack, in XOR delays.
constexpr double sizing_window = 1.5;

using Arrivals = std::vector<float>;

/// Goes forwards, for the slack of every net. `arrival_ns` comes with those of the nets that these
/// gates do not drive.
DrivenLoad count_gates(const Timing& timing, const TimedGates& timed, Arrivals& arrival_ns) {
    const DelayModel& model = timing.model;
    const DelayModel::Cell& xor2 = model.gate(GateKind::xor2);
    const double window_ns =
        sizing_window * (xor2.own_ns[0] + xor2.delay_ns_per_pf * xor2.input_pf);
    DrivenLoad total;
    for (std::size_t i = 0; i < timed.gates.size(); ++i) {
        const Gate& gate = timed.gates[i];
        const Net net = timed.net(i);
        const auto [a, b, c] = gate.inputs;
        arrival_ns[net] = std::max({arrival_ns[a], arrival_ns[b], arrival_ns[c]}) +
                          static_cast<float>(timed.delay_ns(model, i));
        if (timed.fan_out[net] == 1) continue;

        const NetLoad& load = timed.loads[net];
        if (DelayModel::is_buffered(model.gate(gate.kind), load, timed.fan_out[net]))
            total.buffered += model.in_xor_inputs(load.total_pf);
        const double slack_ns = timing.longest_ns - arrival_ns[net] - load.latest_ns;
        if (gate.kind != GateKind::xor2 || slack_ns >= window_ns) continue;
        const double extra = model.in_xor_inputs(std::min(load.total_pf, xor2.limit_pf)) - 1;
        total.critical += std::max(0.0, extra) * (1 - slack_ns / window_ns);
    }
    return total;
}

DrivenLoad count_flat(const Timing& timing, Arrivals& arrival_ns) {
    const DelayModel& model = timing.model;
    const TimedGates& flat = timing.flat;
    double buffered = 0;
    for (Net net = reset_net; net < timing.loading.flat.first_gate; ++net) {
        arrival_ns[net] = static_cast<float>(timing.source_delay_ns(net));
        if (DelayModel::is_buffered(model.flip_flop(), flat.loads[net], flat.fan_out[net]))
            buffered += model.in_xor_inputs(flat.loads[net].total_pf);
    }
    DrivenLoad total = count_gates(timing, flat, arrival_ns);
    total.buffered += buffered;
    return total;
}

}  // namespace

DrivenLoad driven_load(const Timing& timing) {
    Arrivals flat_ns(timing.flat.loads.size());
    DrivenLoad total = count_flat(timing, flat_ns);
    // The instances of a variant are all sized like the latest.
    std::vector<Arrivals> arrival_ns = latest_in_variants(timing.loading, flat_ns);
    for (std::size_t i = 0; i < arrival_ns.size(); ++i) {
        const DrivenLoad inside = count_gates(timing, timing.inside[i], arrival_ns[i]);
        const int instances = timing.loading.lowered.variants()[i].instances;
        total.buffered += instances * inside.buffered;
        total.critical += instances * inside.critical;
    }
    return total;
}

}  // namespace gfsim::circuit
