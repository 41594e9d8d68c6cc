#include "explore/import/fitting/rig.hpp"

#include <algorithm>
#include <deque>

#include "circuit/builder.hpp"

namespace gfsim::explore {

Rig::Rig(circuit::Block block)
    : circuit_(circuit::share(std::move(block))),
      engine_(circuit_),
      driver_(circuit_.top(), engine_) {}

void Rig::power_up() {
    // Noise alone would often miss the one value that a flag must not have.
    const int pattern = power_ups_++ % 3;
    for (int i = 0; i < circuit_.registers().size(); ++i) {
        const Bits now = engine_.register_value(i);
        for (int bit = 0; bit < now.width(); ++bit) {
            if (now[bit] != (pattern == 2 ? generator_() % 2 : pattern)) engine_.flip(i, bit);
        }
    }
    show_noise();
    driver_.reset();
}

void Rig::show(const models::Values& operands) {
    for (const circuit::Ports::Data& port : driver_.ports().operands)
        engine_.set_input(port.index, operands.at(port.name));
}

void Rig::show_noise() {
    for (const circuit::Ports::Data& port : driver_.ports().operands)
        engine_.set_input(port.index, Bits::random(port.width, generator_));
    if (const int noise = driver_.ports().noise; noise != circuit::Ports::none) {
        const circuit::Block& top = circuit_.top();
        engine_.set_input(noise, Bits::random(top.width(top.inputs[noise].node), generator_));
    }
}

void Rig::begin(const models::Values& operands) {
    power_up();
    show(operands);
    driver_.load();
    if (!circuit_.top().protocol.is_bare()) show_noise();
}

models::Values Rig::results() {
    models::Values values;
    for (const circuit::Ports::Data& port : driver_.ports().results)
        values[port.name] = engine_.output(port.index);
    return values;
}

bool Rig::step() {
    const auto state = [&] {
        std::vector<std::uint64_t> words;
        for (int i = 0; i < circuit_.registers().size(); ++i)
            std::ranges::copy(engine_.register_words(i), std::back_inserter(words));
        return words;
    };
    const std::vector<std::uint64_t> before = state();
    driver_.edge(false);
    return state() != before;
}

std::optional<Observation> Rig::observe(const models::Values& operands, std::int64_t limit) {
    begin(operands);
    const std::int64_t load_edge = edges();
    const auto waited = [&] { return edges() - load_edge; };
    // A circuit that has come to rest will not end later.
    while (!driver_.wait(std::min(waited() + 1, limit - waited()))) {
        if (waited() >= limit || !step()) return std::nullopt;
    }
    return Observation{operands, results(), waited()};
}

bool Rig::repeats(std::span<const Load> loads, std::int64_t delay) {
    std::deque<std::pair<std::int64_t, const Observation*>> due;
    const auto clock = [&](const Observation* loaded, bool resets) {
        if (loaded != nullptr) show(loaded->operands);
        driver_.offer(loaded != nullptr);
        const bool ends = !due.empty() && due.front().first == edges();
        if (driver_.end_level() != ends || (ends && results() != due.front().second->results))
            return false;
        if (ends) due.pop_front();
        driver_.edge(loaded != nullptr, resets);
        if (resets || (loaded != nullptr && !circuit_.top().protocol.interval_cycles)) due.clear();
        if (loaded == nullptr) return true;
        due.emplace_back(edges() + loaded->latency + delay, loaded);
        show_noise();
        return true;
    };
    const auto idle = [&](std::int64_t clocks) {
        while (clocks-- > 0) {
            if (!clock(nullptr, false)) return false;
        }
        return true;
    };
    constexpr int quiet_clocks = 3;
    power_up();
    if (!idle(quiet_clocks)) return false;
    for (const auto& [operation, gap, ends_in_reset] : loads) {
        if (!clock(operation, false) || !idle(gap - 1)) return false;
        if (ends_in_reset && !(clock(nullptr, true) && idle(operation->latency + quiet_clocks)))
            return false;
    }
    return idle((due.empty() ? 0 : due.back().first - edges()) + quiet_clocks);
}

}  // namespace gfsim::explore
