#include "circuit/estimate/energy.hpp"

#include <algorithm>
#include <cmath>

#include <bit>
#include <limits>

#include "circuit/estimate/as_mapped.hpp"
#include "circuit/estimate/clock_sample.hpp"
#include "circuit/estimate/delay_model.hpp"
#include "circuit/estimate/loading.hpp"

namespace gfsim::circuit {
namespace {

/// Of time, in XOR delays. Finer steps cost more and gain little.
constexpr double step_xor_delays = 0.5;
/// The shortest pulse that gets through a gate, in its delays. A real cell rises and falls at
/// different speeds, and so wears away pulses that one delay would let through.
constexpr double least_pulse_delays = 1.5;

double& figure_of(GateKind kind, PerGateKind& figures) {
    return figures.*gate_figures[static_cast<std::size_t>(kind)];
}

/// The whole netlist, with what synthesis would make of each net.
struct DrivenNets {
    DrivenNets(const LoweredCircuit& lowered, const CellTechnology& technology);

    FlatNetlist flat;
    /// By net: its load in XOR inputs if it has buffers, else 0.
    std::vector<float> buffered_inputs;
    std::vector<TimedEngine::Delay> delays;
};

DrivenNets::DrivenNets(const LoweredCircuit& lowered, const CellTechnology& technology)
    : flat(lowered), buffered_inputs(flat.net_count()), delays(flat.net_count()) {
    const DelayModel model(technology);
    const std::vector<std::uint32_t> fan_out = flat.count_loads();
    const std::vector<std::uint8_t> is_inner = inner_gates(flat, fan_out);
    std::vector<float> load_pf(flat.net_count());
    for (Net net = 0; net < flat.net_count(); ++net)
        load_pf[net] = static_cast<float>(fan_out[net]) * model.flip_flop().input_pf;
    for (const Gate& gate : flat.gates) {
        for (const Net input : gate.inputs)
            load_pf[input] += model.gate(gate.kind).input_pf - model.flip_flop().input_pf;
    }

    const DelayModel::Cell& xor2 = model.gate(GateKind::xor2);
    const double step_ns =
        step_xor_delays * (xor2.own_ns[0] + xor2.delay_ns_per_pf * xor2.input_pf);
    // Real delays all differ a little. Rounding each its own way keeps that, and their mean.
    const auto in_steps = [&](double ns, Net net) {
        constexpr double most = std::numeric_limits<std::uint8_t>::max();
        constexpr std::uint32_t golden_ratio = 0x9e3779b9;
        const double rounding = 0x1p-32 * (net * golden_ratio);
        return static_cast<std::uint8_t>(std::min(most, ns / step_ns + rounding));
    };
    for (Net net = first_input_net; net < flat.net_count(); ++net) {
        const bool is_gate = net >= flat.first_gate;
        const DelayModel::Cell& cell =
            is_gate ? model.gate(flat.gates[net - flat.first_gate].kind) : model.flip_flop();
        const bool inner = is_gate && is_inner[net - flat.first_gate] != 0;
        const NetLoad load{0, load_pf[net], load_pf[net]};
        const double delay_ns = model.delay_ns(cell, inner, load, fan_out[net]);
        // A tree of buffers delays a pulse by more than it takes to stop one.
        const double cell_ns = model.delay_ns(cell, inner, {0, load_pf[net], 0}, fan_out[net]);
        delays[net] = {in_steps(delay_ns, net), in_steps(least_pulse_delays * cell_ns, net)};
        if (DelayModel::is_buffered(cell, load, fan_out[net]))
            buffered_inputs[net] = static_cast<float>(model.in_xor_inputs(load.total_pf));
    }
}

PerCell count_cells(const FlatNetlist& flat) {
    PerCell cells;
    for (const Gate& gate : flat.gates) ++figure_of(gate.kind, cells.gate);
    cells.flip_flop = static_cast<double>(std::ssize(flat.flip_flop_inputs) -
                                          std::ranges::count(flat.flip_flop_inputs, unused_net));
    return cells;
}

/// The changes of many nets, in each group of lanes.
struct ToggleSum {
    void add(const TimedEngine::Toggles& toggles, double weight = 1) {
        for (int group = 0; group < TimedEngine::groups; ++group) {
            settled[group] += weight * static_cast<int>(toggles.settled[group]);
            all[group] += weight * static_cast<int>(toggles.all[group]);
        }
    }

    std::array<double, TimedEngine::groups> settled{};
    std::array<double, TimedEngine::groups> all{};
};

/// As Toggles, for all groups at once: by GateKind, and then for flip-flops.
struct ToggleSums {
    ToggleSums(const DrivenNets& nets, const std::vector<TimedEngine::Toggles>& by_net);

    /// `figure` picks one number from a ToggleSum.
    template <typename Figure>
    Toggles pick(const Figure& figure) const {
        const auto per_cell = [&](const auto& sums) {
            PerCell cells{.flip_flop = figure(sums.back())};
            for (std::size_t i = 0; i < gate_figures.size(); ++i)
                cells.gate.*gate_figures[i] = figure(sums[i]);
            return cells;
        };
        return {per_cell(outputs), per_cell(inputs), figure(buffered_inputs)};
    }

    std::array<ToggleSum, gate_figures.size() + 1> outputs;
    std::array<ToggleSum, gate_figures.size() + 1> inputs;
    ToggleSum buffered_inputs;
};

ToggleSums::ToggleSums(const DrivenNets& nets, const std::vector<TimedEngine::Toggles>& by_net) {
    const FlatNetlist& flat = nets.flat;
    for (std::size_t i = 0; i < flat.gates.size(); ++i) {
        const auto kind = static_cast<std::size_t>(flat.gates[i].kind);
        outputs[kind].add(by_net[flat.first_gate + i]);
        for (const Net input : flat.gates[i].inputs) {
            if (!is_constant(input)) inputs[kind].add(by_net[input]);
        }
    }
    for (std::size_t i = 0; i < flat.flip_flop_inputs.size(); ++i) {
        if (flat.flip_flop_inputs[i] == unused_net) continue;
        outputs.back().add(by_net[flat.first_flip_flop + i]);
        inputs.back().add(by_net[flat.flip_flop_inputs[i]]);
    }
    // An enable and a port each count as the input of a flip-flop.
    for (const FlatNetlist::ClockGate& gate : flat.clock_gates)
        inputs.back().add(by_net[gate.enable]);
    for (const std::vector<Net>& port : flat.outputs) {
        for (const Net net : port) inputs.back().add(by_net[net]);
    }
    for (Net net = first_input_net; net < flat.net_count(); ++net) {
        if (nets.buffered_inputs[net] > 0)
            buffered_inputs.add(by_net[net], nets.buffered_inputs[net]);
    }
}

/// One for each group of the engine's last run.
void add_samples(const TimedEngine& engine, const DrivenNets& nets, Switching& switching) {
    const double clocks = switching.interval_cycles;
    const double per_lane = clocks / TimedEngine::group_lanes;
    const ToggleSums sums(nets, engine.toggles());
    for (int group = 0; group < TimedEngine::groups; ++group) {
        const auto settled = [&](const ToggleSum& sum) { return per_lane * sum.settled[group]; };
        const auto glitches = [&](const ToggleSum& sum) {
            return per_lane * (sum.all[group] - sum.settled[group]);
        };
        Activity activity{sums.pick(settled), sums.pick(glitches),
                          switching.cells.flip_flop * clocks};
        for (const FlatNetlist::ClockGate& gate : nets.flat.clock_gates) {
            const double pulses = per_lane * std::popcount(engine.enabled(gate)[group]);
            activity.gated_pulses += pulses;
            activity.clock_pulses -= gate.flip_flops * (clocks - pulses);
        }
        switching.samples.push_back(activity);
    }
}

double dot(const PerCell& counts, const PerCell& figures) {
    double sum = counts.flip_flop * figures.flip_flop;
    for (const auto kind : gate_figures) sum += counts.gate.*kind * figures.gate.*kind;
    return sum;
}

double switched_pj(const Toggles& toggles, const EnergyFigures& figures) {
    return dot(toggles.outputs, figures.output_toggle_pj) +
           dot(toggles.inputs, figures.input_toggle_pj) +
           toggles.buffered_inputs * figures.buffered_input_pj;
}

}  // namespace

Switching measure_switching(const LoweredCircuit& lowered, const CellTechnology& technology,
                            const EnergyFigures& figures, const Workload& workload) {
    constexpr double wanted_error = 0.005;
    // Fewer say little about their own error.
    constexpr std::size_t least_samples = 8;
    // In evaluations of a gate. A clock of the word-level engine is worth one for each 256 gates.
    constexpr double most_work = 1e7;

    const std::optional<LoweredCircuit> mapped = as_mapped(lowered);
    const DrivenNets nets(mapped ? *mapped : lowered, technology);
    TimedEngine engine(nets.flat, nets.delays);
    OperationStream stream(lowered.circuit(), workload);
    while (!stream.is_warm()) stream.advance();
    std::mt19937_64 generator(workload.seed);
    Switching switching{{},
                        count_cells(nets.flat),
                        static_cast<double>(nets.flat.clock_gates.size()),
                        workload.interval_cycles};

    const double clock_work = 8 + static_cast<double>(nets.flat.gates.size()) / 256;
    for (;;) {
        const ClockSample sample =
            sample_clocks(stream, nets.flat, workload.interval_cycles, generator);
        engine.run(sample.before, sample.after);
        add_samples(engine, nets, switching);
        const Energy energy = energy_of(switching, figures, 0);
        const bool is_enough = switching.samples.size() >= least_samples &&
                               energy.standard_error_pj <= wanted_error * energy.total_pj();
        const double work = static_cast<double>(engine.evaluations()) +
                            clock_work * static_cast<double>(stream.edges());
        if (is_enough || work > most_work) break;
    }

    return switching;
}

Energy energy_of(const Switching& switching, const EnergyFigures& figures, double clock_period_ns) {
    const auto count = static_cast<double>(switching.samples.size());
    Energy mean;
    std::vector<double> totals_pj;
    for (const Activity& activity : switching.samples) {
        const Energy one{
            figures.clock_pin_pj * activity.clock_pulses +
                figures.gated_pulse_pj * activity.gated_pulses +
                figures.clock_gate_pin_pj * switching.clock_gates * switching.interval_cycles,
            switched_pj(activity.settled, figures), switched_pj(activity.glitches, figures)};
        mean.clock_pj += one.clock_pj / count;
        mean.logic_pj += one.logic_pj / count;
        mean.glitch_pj += one.glitch_pj / count;
        totals_pj.push_back(one.total_pj());
    }
    double squares = 0;
    for (const double total_pj : totals_pj) squares += std::pow(total_pj - mean.total_pj(), 2);
    mean.standard_error_pj = std::sqrt(squares / (count - 1) / count);
    constexpr double pj_per_nw_ns = 1e-6;
    const double leakage_nw = dot(switching.cells, figures.leakage_nw) +
                              switching.clock_gates * figures.clock_gate_leakage_nw;
    mean.leakage_pj = pj_per_nw_ns * leakage_nw * switching.interval_cycles * clock_period_ns;
    return mean;
}

}  // namespace gfsim::circuit
