#include "explore/import/fitting/baseline.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// The first clock in which all expected results are there. For a design that is wrong, that of
/// their last change.
int latency_without_done(const Pinout& pinout, const Adapter& adapter, const Sample& sample) {
    Rig rig(adapted(pinout, adapter));
    const std::int64_t limit = sample.max_latency_cycles;
    std::vector<int> right_at(limit + 1);
    int last_change = 0;
    const int runs = std::clamp(static_cast<int>(sample.expected.size()), 1, 16);
    for (int run = 0; run < runs; ++run) {
        rig.begin(sample.operands[run]);
        for (int edge = 0; edge < adapter.lead_clocks; ++edge) rig.step();
        models::Values now;
        bool is_moving = true;
        for (int latency = 0; latency <= limit; ++latency) {
            if (is_moving && std::exchange(now, rig.results()) != now)
                last_change = std::max(last_change, latency);
            if (run < sample.expected.size() && now == sample.expected[run] &&
                ++right_at[latency] == runs)
                return latency;
            is_moving = is_moving && rig.step();
        }
    }
    if (last_change > limit / 2)
        throw Infeasible(
            "there is no done, and the result is never right and never settles; give the latency");
    return last_change;
}

std::optional<std::vector<Observation>> observe_all(const Pinout& pinout, const Adapter& adapter,
                                                    std::span<const models::Values> operands,
                                                    std::int64_t limit) {
    Rig rig(block_to_try(pinout, adapter));
    std::vector<Observation> observations;
    for (const models::Values& values : operands) {
        std::optional<Observation> observation = rig.observe(values, limit);
        if (!observation) return std::nullopt;
        observations.push_back(std::move(*observation));
    }
    return observations;
}

}  // namespace

Baseline::Baseline(const Pinout& pins, const Sample& sample) : pinout(pins) {
    adapter.lead_clocks = pinout.init || pinout.held.contains("start") ? 1 : 0;
    // The module must not see its operands before it is asked for anything.
    const bool is_late = adapter.lead_clocks > 0 && !pinout.init;
    for (const auto& [name, pin] : pinout.operands)
        adapter.feeds[name] = is_late ? Adapter::Feed::stored : Adapter::Feed::both;
    adapter.end = pinout.done ? Adapter::End::rise : Adapter::End::counted;
    if (!pinout.done && pinout.held.contains("start"))
        throw Infeasible("hold: without a done to wait for, give start a value in 'tie' instead");
    if (!pinout.done && !pinout.is_combinational())
        adapter.latency =
            pinout.latency ? *pinout.latency : latency_without_done(pinout, adapter, sample);

    max_latency_cycles = std::max<std::int64_t>(sample.max_latency_cycles, adapter.latency + 1);
    const std::int64_t limit = max_latency_cycles;
    auto seen = observe_all(pinout, adapter, sample.operands, limit);
    if (!seen && pinout.done) {
        adapter.end = Adapter::End::level;
        seen = observe_all(pinout, adapter, sample.operands, limit);
    }
    if (!seen)
        throw Infeasible(
            fmt::format("done never rises, within {} of start", counted(limit, "clock")));
    observations = std::move(*seen);

    const models::Values& first = sample.operands.front();
    if (observe_all(pinout, adapter, std::vector(3, first), limit) !=
        std::vector(3, observations.front()))
        throw Infeasible("its results depend on what the registers held before the reset");
    const std::string& undefined = pinout.module->first_undefined;
    if (undefined.empty()) return;
    // Each try has an even chance of missing a bit that counts.
    constexpr int tries = 16;
    Adapter noisy = adapter;
    noisy.choices.undefined_is_noise = true;
    if (!is_kept_by(noisy) || observe_all(pinout, noisy, std::vector(tries, first), limit) !=
                                  std::vector(tries, observations.front()))
        throw Infeasible(undefined +
                         " has an undefined bit, x or z, and the results depend on such bits");
}

models::Values Baseline::results_for(const models::Values& operands) const {
    return Rig(block_to_try(pinout, adapter))
        .observe(operands, max_latency_cycles)
        .value_or(Observation())
        .results;
}

bool Baseline::is_kept_by(const Adapter& other) const {
    Rig rig(block_to_try(pinout, other));
    return std::ranges::all_of(observations, [&](const Observation& observation) {
        return rig.observe(observation.operands, observation.latency) == observation;
    });
}

bool Baseline::may_change(const std::string& operand) const {
    Adapter other = adapter;
    other.feeds[operand] = Adapter::Feed::direct;
    if (is_kept_by(other)) return true;
    other.feeds[operand] = Adapter::Feed::delayed;
    return adapter.lead_clocks > 0 && is_kept_by(other);
}

}  // namespace gfsim::explore
