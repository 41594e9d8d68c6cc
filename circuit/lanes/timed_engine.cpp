#include "circuit/lanes/timed_engine.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <span>

namespace gfsim::circuit {
namespace {

using Lanes = TimedEngine::Lanes;

template <typename Function, typename... Operands>
[[gnu::always_inline]] inline Lanes in_each_group(const Function& function,
                                                  const Operands&... operands) {
    Lanes result;
#pragma GCC unroll 4
    for (int group = 0; group < TimedEngine::groups; ++group)
        result[group] = function(operands[group]...);
    return result;
}

/// The arrays' own operator calls memcmp.
bool are_equal(const Lanes& a, const Lanes& b) {
    std::uint64_t differences = 0;
    for (const std::uint64_t word : in_each_group(std::bit_xor{}, a, b)) differences |= word;
    return differences == 0;
}

/// Adds the ones in which the two differ to four 16-bit counters in each word. Unlike
/// std::popcount, this needs no call on any processor, and the compiler makes vector code of it.
Lanes add_differences(const Lanes& counters, const Lanes& a, const Lanes& b) {
    return in_each_group(
        [](std::uint64_t sum, std::uint64_t x, std::uint64_t y) {
            x ^= y;
            x -= x >> 1 & 0x5555555555555555;
            x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
            x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
            return sum + ((x + (x >> 8)) & 0x00ff00ff00ff00ff);
        },
        counters, a, b);
}

void add_counters(TimedEngine::Counts& counts, const Lanes& counters) {
    for (int group = 0; group < TimedEngine::groups; ++group)
        counts[group] += counters[group] * 0x0001000100010001 >> 48;
}

/// A lane takes a new level only if it stays for so many steps.
void drop_short_pulses(std::span<Lanes> levels, std::size_t least_pulse) {
    for (std::size_t step = 1; step < levels.size(); ++step) {
        for (std::size_t later = std::min(step + least_pulse, levels.size()); --later > step;) {
            levels[step] =
                in_each_group([](auto before, auto now,
                                 auto then) { return before ^ ((before ^ now) & (before ^ then)); },
                              levels[step - 1], levels[step], levels[later]);
        }
    }
}

}  // namespace

TimedEngine::TimedEngine(const FlatNetlist& flat, std::vector<Delay> delays)
    : flat_(flat),
      delays_(std::move(delays)),
      last_readers_(flat.net_count()),
      waveforms_(flat.net_count()),
      toggles_(flat.net_count()) {
    for (Net net = flat.first_gate; net < flat.net_count(); ++net) {
        for (const Net input : flat.gates[net - flat.first_gate].inputs) last_readers_[input] = net;
    }
    for (const FlatNetlist::ClockGate& gate : flat.clock_gates)
        last_readers_[gate.enable] = unused_net;
}

void TimedEngine::run(const std::vector<Lanes>& before, const std::vector<Lanes>& after) {
    for (Net net = 0; net < flat_.first_gate; ++net) {
        levels_ = {before[net], after[net]};
        keep(net, 0);
    }
    for (Net net = flat_.first_gate; net < flat_.net_count(); ++net) {
        const Gate& gate = flat_.gates[net - flat_.first_gate];
        evaluate(gate, net);
        for (const Net input : gate.inputs) {
            if (last_readers_[input] == net) waveforms_[input] = {};
        }
    }
}

void TimedEngine::evaluate(const Gate& gate, Net net) {
    int first = std::numeric_limits<int>::max();
    int end = 0;
    for (const Net input : gate.inputs) {
        const Waveform& wave = waveforms_[input];
        if (wave.levels.size() == 1) continue;
        first = std::min(first, wave.first);
        end = std::max(end, wave.first + static_cast<int>(wave.levels.size()) - 1);
    }
    first = std::min(first, end);
    levels_.resize(end - first + 1);
    const auto fill = [&](const auto& function, auto... inputs) {
        const auto level = [](const Waveform& wave, int step) -> const Lanes& {
            return wave
                .levels[std::clamp(step - wave.first, 0, static_cast<int>(wave.levels.size()) - 1)];
        };
        for (int step = first; step <= end; ++step)
            levels_[step - first] = in_each_group(function, level(waveforms_[inputs], step)...);
    };
    const auto [a, b, c] = gate.inputs;
    switch (gate.kind) {
    case GateKind::and2:
        fill(std::bit_and{}, a, b);
        break;
    case GateKind::xor2:
        fill(std::bit_xor{}, a, b);
        break;
    case GateKind::or2:
        fill(std::bit_or{}, a, b);
        break;
    case GateKind::inverter:
        fill(std::bit_not{}, a);
        break;
    case GateKind::mux2:
        fill([](auto s, auto one, auto zero) { return zero ^ (s & (one ^ zero)); }, a, b, c);
    }
    if (delays_[net].least_pulse > 1) drop_short_pulses(levels_, delays_[net].least_pulse);
    keep(net, first);
}

/// Takes `levels_`, whose first change is in that step, as the waveform before the net's delay.
void TimedEngine::keep(Net net, int first) {
    evaluations_ += std::ssize(levels_);
    std::span<const Lanes> levels = levels_;
    for (; levels.size() > 1 && are_equal(levels[0], levels[1]); ++first)
        levels = levels.subspan(1);
    while (levels.size() > 1 && are_equal(levels.back(), levels[levels.size() - 2]))
        levels = levels.first(levels.size() - 1);

    Toggles& toggles = toggles_[net] = {};
    if (levels.size() > 1)
        add_counters(toggles.settled, add_differences({}, levels.front(), levels.back()));
    if (levels.size() == 2) toggles.all = toggles.settled;
    // The counters of 64 lanes hold so many steps.
    constexpr std::size_t steps_to_overflow = 1023;
    for (std::size_t step = 1; levels.size() > 2 && step < levels.size();) {
        Lanes counters{};
        for (const std::size_t end = std::min(step + steps_to_overflow, levels.size()); step < end;
             ++step)
            counters = add_differences(counters, levels[step - 1], levels[step]);
        add_counters(toggles.all, counters);
    }
    if (last_readers_[net] != 0)
        waveforms_[net] = {first + delays_[net].steps, {levels.begin(), levels.end()}};
}

}  // namespace gfsim::circuit
