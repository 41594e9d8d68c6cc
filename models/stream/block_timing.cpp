#include "models/stream/block_timing.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "models/core.hpp"

namespace gfsim::models {
namespace {

/// Over one period, if the gaps repeat, since blocks may go in bursts.
double mean_gap(std::span<const std::int64_t> gaps) {
    std::size_t period = 1;
    while (period <= gaps.size() / 2 &&
           !std::equal(gaps.begin() + period, gaps.end(), gaps.begin()))
        ++period;
    if (period <= gaps.size() / 2) gaps = gaps.first(period);
    return std::accumulate(gaps.begin(), gaps.end(), 0.0) / static_cast<double>(gaps.size());
}

}  // namespace

BlockTiming measure_blocks(const circuit::Circuit& circuit, const Operation& operation,
                           const Reference& reference) {
    constexpr int filling_blocks = 32;
    constexpr int steady_blocks = 64;
    Generator generator;
    const Values inputs =
        random_message(operation, reference, filling_blocks + steady_blocks, generator);
    Core core(circuit);
    std::vector<std::int64_t> gaps;
    for (const circuit::Offer& offer : offers_for(core.ports(), in_datapath(reference, inputs))) {
        const std::int64_t before = core.edges();
        core.send(offer, reference.max_latency_cycles);
        gaps.push_back(core.edges() - before);
    }
    const std::optional<std::int64_t> latency = core.clock_until_done(reference.max_latency_cycles);
    if (!latency) throw CircuitError(done_never_rose(circuit.top(), reference.max_latency_cycles));
    return {*latency, mean_gap(std::span(gaps).last(steady_blocks)),
            core.read_outputs() == in_datapath(reference, reference.compute(inputs))};
}

}  // namespace gfsim::models
