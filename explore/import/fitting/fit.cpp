#include "explore/import/fitting/fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "circuit/verify/timing_independence.hpp"

namespace gfsim::explore {
namespace {

/// No state machine takes longer from its `done` to being idle.
constexpr int max_recovery_clocks = 12;

class Fitter {
public:
    explicit Fitter(const Baseline& baseline)
        : baseline_(baseline), first_(baseline.observations.front()), adapter_(baseline.adapter) {}

    Fit run(bool is_for_unit) {
        for (auto& [name, feed] : adapter_.feeds) {
            if (baseline_.pinout.held.contains(name)) continue;
            if (!baseline_.may_change(name) && adapter_.lead_clocks == 0)
                throw Infeasible(fmt::format(
                    "the module reads {} after the load edge; name it in 'hold'", name));
            if (adapter_.lead_clocks == 0) feed = Adapter::Feed::direct;
        }
        if (!follows(adapter_, max_recovery_clocks)) return {adapter_, false};
        // An owner needs a clock between its load and the end.
        if (is_for_unit && first_.latency == 0) return {resetting_first(), true};
        const Adapter cautious = adapter_;
        cheapen();

        const bool is_fixed = has_fixed_latency();
        const int alone = static_cast<int>(first_.latency) + 1;
        const std::optional<int> interval = is_fixed ? least_interval() : std::nullopt;
        const bool overlaps = interval && (*interval == 1 || (*interval < alone && !is_for_unit));
        if (!overlaps && restarts(adapter_)) return {adapter_, true};
        if (!overlaps && (!interval || is_for_unit)) {
            adapter_ = cautious;
            const Adapter waiting = waiting_until_idle();
            return {resetting_first(), true, waiting};
        }
        adapter_.interval_cycles = interval;
        return {adapter_, true};
    }

private:
    bool passes(const Adapter& adapter, const std::vector<Rig::Load>& loads) const {
        return Rig(adapted(baseline_.pinout, adapter)).repeats(loads, delay(adapter));
    }

    std::int64_t delay(const Adapter& adapter) const {
        return adapter.lead_clocks - baseline_.adapter.lead_clocks;
    }

    /// Each operation is loaded so many clocks after the `done` of the one before.
    bool follows(const Adapter& adapter, int pause_clocks) const {
        std::vector<Rig::Load> loads;
        loads.reserve(baseline_.observations.size());
        for (const Observation& operation : baseline_.observations)
            loads.push_back({&operation, operation.latency + delay(adapter) + 1 + pause_clocks});
        return passes(adapter, loads);
    }

    /// Operations are cut short at both ends and in the middle, by the next load or by a reset.
    bool can_abandon(const Adapter& adapter, bool by_reset) const {
        const std::int64_t latency = first_.latency + delay(adapter);
        const Observation& next = baseline_.observations.back();
        std::vector<Rig::Load> loads;
        for (const std::int64_t edges :
             std::set<std::int64_t>{1, 2, 3, latency / 2, latency - 1, latency}) {
            if (edges < 1 || edges > latency) continue;
            loads.push_back({&first_, edges, by_reset});
            loads.push_back(
                {&next, next.latency + delay(adapter) + 1 + (by_reset ? max_recovery_clocks : 0)});
        }
        return passes(adapter, loads);
    }

    bool restarts(const Adapter& adapter) const {
        return follows(adapter, 0) && can_abandon(adapter, false);
    }

    /// `is_enough` is asked of each cheaper adapter that still works.
    void cheapen(const std::function<bool(const Adapter&)>& is_enough) {
        const auto try_out = [&](const auto& change) {
            Adapter other = adapter_;
            change(other);
            const bool is_kept = follows(other, max_recovery_clocks) && is_enough(other);
            if (is_kept) adapter_ = other;
            return is_kept;
        };
        if (std::ranges::any_of(baseline_.pinout.module->flip_flops,
                                &Module::FlipFlop::has_initial))
            try_out([](Adapter& other) { other.choices.initialises_data = false; });
        for (const auto& [name, pin] : baseline_.pinout.operands) {
            using enum Adapter::Feed;
            for (const Adapter::Feed feed : {direct, delayed, stored}) {
                if (feed >= adapter_.feeds[name] ||
                    (feed < stored && baseline_.pinout.held.contains(name)))
                    continue;
                try_out([&, &name = name](Adapter& other) { other.feeds[name] = feed; });
            }
        }
        for (const Adapter::End end : {Adapter::End::direct, Adapter::End::level}) {
            if (baseline_.pinout.done && end < adapter_.end)
                try_out([&](Adapter& other) { other.end = end; });
        }
    }

    void cheapen() {
        cheapen([&](const Adapter& other) {
            return other.end != Adapter::End::direct || can_abandon(other, true);
        });
    }

    bool has_fixed_latency() const {
        const circuit::Circuit circuit(circuit::share(adapted(baseline_.pinout, adapter_)));
        return end_is_independent_of_operands(circuit::LoweredCircuit(circuit));
    }

    bool streams(int interval) const {
        Adapter other = adapter_;
        other.interval_cycles = interval;
        std::vector<Rig::Load> loads(first_.latency / interval + 3);
        for (std::size_t i = 0; i < loads.size(); ++i)
            loads[i] = {&baseline_.observations[i % baseline_.observations.size()], interval};
        return passes(other, loads);
    }

    /// Every longer one works too.
    std::optional<int> least_interval() const {
        constexpr int max_overlapped_latency = 4096;
        const int alone = static_cast<int>(first_.latency) + 1;
        const bool may_overlap = alone <= max_overlapped_latency;
        if (may_overlap && streams(1)) return 1;
        int interval = alone;
        while (interval <= alone + max_recovery_clocks && !streams(interval)) ++interval;
        if (interval > alone + max_recovery_clocks) return std::nullopt;
        while (may_overlap && interval <= alone && interval > 2 && streams(interval - 1))
            --interval;
        return interval;
    }

    Adapter waiting_until_idle() const {
        int pause_clocks = 0;
        while (pause_clocks < max_recovery_clocks && !follows(adapter_, pause_clocks))
            ++pause_clocks;
        Adapter waiting = adapter_;
        waiting.interval_cycles = static_cast<int>(first_.latency) + 1 + pause_clocks;
        return waiting;
    }

    /// For a module that takes no start while it is busy.
    Adapter resetting_first() {
        adapter_.resets_first = true;
        adapter_.lead_clocks =
            baseline_.pinout.init || first_.latency == 0 ? adapter_.lead_clocks + 1 : 1;
        for (auto& [name, feed] : adapter_.feeds) feed = Adapter::Feed::stored;
        if (!restarts(adapter_))
            throw Infeasible(
                "the module takes no new start while it is busy, and no reset makes it");
        cheapen([&](const Adapter& other) { return restarts(other) && can_abandon(other, true); });
        return adapter_;
    }

    const Baseline& baseline_;
    const Observation& first_;
    Adapter adapter_;
};

}  // namespace

Fit fit(const Baseline& baseline, bool is_for_unit) {
    return Fitter(baseline).run(is_for_unit);
}

std::vector<std::string> additions(const Adapter& adapter) {
    std::vector<std::string> lines;
    for (const auto& [name, feed] : adapter.feeds) {
        if (feed != Adapter::Feed::direct) lines.push_back("a register for " + name);
    }
    if (adapter.resets_first)
        lines.emplace_back("a reset before each start, so that it can be restarted");
    if (adapter.end == Adapter::End::counted) lines.emplace_back("a count of the clocks, for done");
    if (adapter.end == Adapter::End::level || adapter.end == Adapter::End::rise)
        lines.emplace_back("a flag that keeps done to one clock");
    return lines;
}

}  // namespace gfsim::explore
