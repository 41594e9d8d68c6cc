#include "circuit/estimate/io_delay.hpp"

#include <algorithm>
#include <optional>

namespace gfsim::circuit {
namespace {

/// By net: the delay of the core gates before it, on the paths that count. Empty if there is none.
using CoreDelays = std::vector<std::optional<float>>;

template <typename BlockOf>
void add_core_delays(const Timing& timing, const TimedGates& timed, const BlockOf& block_of,
                     CoreDelays& delay_ns) {
    for (std::size_t i = 0; i < timed.gates.size(); ++i) {
        const auto [a, b, c] = timed.gates[i].inputs;
        const std::optional<float> latest_ns = std::max({delay_ns[a], delay_ns[b], delay_ns[c]});
        if (!latest_ns) continue;
        const double own_ns =
            timed.gates[i].is_core(block_of(i)) ? timed.delay_ns(timing.model, i) : 0;
        delay_ns[timed.net(i)] = *latest_ns + static_cast<float>(own_ns);
    }
}

/// On the paths that begin at the flat nets from the first input up to `end`.
CoreDelays flat_core_delays(const Timing& timing, Net end) {
    const Loading& loading = timing.loading;
    CoreDelays delay_ns(loading.flat.net_count());
    std::fill(delay_ns.begin() + first_input_net, delay_ns.begin() + end, 0.0F);
    const auto block_of = [&](std::size_t gate) -> const Block& {
        return *loading.lowered.variant(loading.flat.gate_instances[gate]).block;
    };
    add_core_delays(timing, timing.flat, block_of, delay_ns);
    return delay_ns;
}

float latest_of(std::span<const Net> nets, const CoreDelays& delay_ns) {
    float latest_ns = 0;
    for (const Net net : nets) {
        if (net != unused_net) latest_ns = std::max(latest_ns, delay_ns[net].value_or(0));
    }
    return latest_ns;
}

float input_delay_ns(const Timing& timing) {
    const Loading& loading = timing.loading;
    std::vector<CoreDelays> delay_ns =
        latest_in_variants(loading, flat_core_delays(timing, loading.flat.first_flip_flop));
    float latest_ns = 0;
    for (std::size_t i = 0; i < delay_ns.size(); ++i) {
        const Variant& variant = loading.lowered.variants()[i];
        const auto block_of = [&](std::size_t) -> const Block& { return *variant.block; };
        add_core_delays(timing, timing.inside[i], block_of, delay_ns[i]);
        const auto flip_flops =
            std::span(variant.netlist.sinks).subspan(variant.pins.first_flip_flop_sink());
        latest_ns = std::max(latest_ns, latest_of(flip_flops, delay_ns[i]));
    }
    return latest_ns;
}

float output_delay_ns(const Timing& timing) {
    const CoreDelays delay_ns = flat_core_delays(timing, timing.loading.flat.first_gate);
    float latest_ns = 0;
    for (const std::vector<Net>& port : timing.loading.flat.outputs) {
        latest_ns = std::max(latest_ns, latest_of(port, delay_ns));
    }
    return latest_ns;
}

}  // namespace

double io_delay_ns(const Timing& timing) {
    return input_delay_ns(timing) + output_delay_ns(timing);
}

}  // namespace gfsim::circuit
