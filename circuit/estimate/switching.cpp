#include "circuit/estimate/switching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/driver.hpp"
#include "circuit/estimate/gate_figures.hpp"
#include "circuit/lanes/gate_engine.hpp"

namespace gfsim::circuit {
namespace {

constexpr int limb_bits = 64;

/// Some of a workload's streams, one in each lane.
class Batch {
public:
    Batch(const Block& top, const FlatNetlist& flat, const Workload& workload)
        : top_(top),
          workload_(workload),
          engine_(flat, GateEngine::Keep::every_net),
          driver_(top, engine_),
          warm_up_(workload.warm_up) {}

    int lanes() const { return engine_.lanes(); }

    /// Stream by stream, the measured operands are `first` and those after it.
    void run(int first, int streams, Switching& switching) {
        started_.assign(streams, 0);
        measuring_.assign(ceil_div(streams, limb_bits), 0);
        previous_.assign(switching.toggles.size() * measuring_.size(), 0);
        driver_.reset();
        const std::int64_t max_clocks = (warm_up_ + 1) * (workload_.max_latency_cycles + 1);
        const auto is_over = [&](int started) { return started > warm_up_ + 1; };
        for (std::int64_t clock = 0; !std::ranges::all_of(started_, is_over); ++clock) {
            if (clock > max_clocks) {
                throw CircuitError(fmt::format("block '{}': done never rises", top_.name));
            }
            start_ready_streams(first, clock);
            observe(switching);
            engine_.step();
        }
    }

private:
    void start_ready_streams(int first, std::int64_t clock) {
        const std::optional<int> interval = top_.protocol.interval_cycles;
        std::vector<std::uint64_t> ready(measuring_.size());
        if (!interval) std::ranges::copy(driver_.end_level().first(ready.size()), ready.begin());
        const int count = static_cast<int>(workload_.operands.size());
        for (int lane = 0; lane < started_.size(); ++lane) {
            const std::uint64_t bit = std::uint64_t{1} << lane % limb_bits;
            if (interval ? clock % *interval == 0 : clock == 0) ready[lane / limb_bits] |= bit;
            if ((ready[lane / limb_bits] & bit) == 0) continue;
            const int index = wrap(first + lane + started_[lane]++ - warm_up_, count);
            for (const auto& [port, value] : workload_.operands[index]) {
                engine_.set_input(top_.input_index(port), lane, value);
            }
        }
        driver_.offer(std::span<const std::uint64_t>(ready));
    }

    /// Counts what the last edge changed in the streams that were measured at that edge.
    void observe(Switching& switching) {
        const std::vector<std::uint64_t> measured = measuring_;
        std::ranges::fill(measuring_, 0);
        for (int lane = 0; lane < started_.size(); ++lane) {
            if (started_[lane] != warm_up_ + 1) continue;
            measuring_[lane / limb_bits] |= std::uint64_t{1} << lane % limb_bits;
            ++switching.clocks;
        }
        if (measured == measuring_ && std::ranges::max(measured) == 0) return;
        std::uint64_t* before = previous_.data() + first_input_net * measured.size();
        for (Net net = first_input_net; net < switching.toggles.size(); ++net) {
            const std::span<const std::uint64_t> now = engine_.net_lanes(net);
            for (std::size_t limb = 0; limb < measured.size(); ++limb, ++before) {
                switching.toggles[net] += std::popcount((now[limb] ^ *before) & measured[limb]);
                *before = now[limb];
            }
        }
    }

    const Block& top_;
    const Workload& workload_;
    GateEngine engine_;
    Driver<GateEngine> driver_;
    /// Operations that fill the registers before one is measured.
    int warm_up_;
    /// By lane, the operations so far; and as a mask, the lanes that are in their measured one.
    std::vector<int> started_;

    std::vector<std::uint64_t> measuring_;
    std::vector<std::uint64_t> previous_;
};

}  // namespace

Switching measure_switching(const Block& top, const FlatNetlist& flat, const Workload& workload) {
    const int operations = static_cast<int>(workload.operands.size()) - Workload::spare_operands;
    Switching switching{operations, 0, std::vector<std::uint64_t>(flat.net_count())};
    for (int first = 0; first < operations;) {
        Batch batch(top, flat, workload);
        const int streams = std::min(batch.lanes(), operations - first);
        batch.run(first, streams, switching);
        first += streams;
    }
    return switching;
}

double energy_pj(const FlatNetlist& flat, const Switching& switching, const EnergyFigures& figures,
                 double clock_period_ns) {
    const auto toggles = [&](Net net) { return static_cast<double>(switching.toggles[net]); };
    double switched_pj = 0;
    double leakage_nw = 0;
    for (std::size_t i = 0; i < flat.gates.size(); ++i) {
        const Gate& gate = flat.gates[i];
        const auto [a, b, c] = gate.inputs;
        switched_pj +=
            figure_for(gate.kind, figures.output_toggle_pj.gate) * toggles(flat.first_gate + i) +
            figure_for(gate.kind, figures.input_toggle_pj.gate) *
                (toggles(a) + toggles(b) + toggles(c));
        leakage_nw += figure_for(gate.kind, figures.leakage_nw.gate);
    }
    const auto clocks = static_cast<double>(switching.clocks);
    for (std::size_t i = 0; i < flat.flip_flop_inputs.size(); ++i) {
        if (flat.flip_flop_inputs[i] == unused_net) continue;
        switched_pj += figures.output_toggle_pj.flip_flop * toggles(flat.first_flip_flop + i) +
                       figures.input_toggle_pj.flip_flop * toggles(flat.flip_flop_inputs[i]) +
                       figures.clock_pin_pj * clocks;
        leakage_nw += figures.leakage_nw.flip_flop;
    }
    constexpr double pj_per_nw_ns = 1e-6;
    const double leaked_pj = pj_per_nw_ns * leakage_nw * clocks * clock_period_ns;
    return (switched_pj + leaked_pj) / static_cast<double>(switching.operations);
}

}  // namespace gfsim::circuit
