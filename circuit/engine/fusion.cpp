#include "circuit/engine/fusion.hpp"

#include <algorithm>
#include <map>

namespace gfsim::circuit::engine {
namespace {

/// The runs along the diagonals of a map's matrix; empty if there are more than `most`.
std::vector<Segment> diagonal_runs(const LinearMap& map, std::size_t most) {
    std::vector<Segment> runs;
    std::map<int, std::size_t> latest_on_diagonal;
    for (int row = 0; row < map.rows.size(); ++row) {
        for (const int tap : map.rows[row]) {
            const auto [latest, is_new] = latest_on_diagonal.try_emplace(tap - row, runs.size());
            if (!is_new && runs[latest->second].to + runs[latest->second].width == row) {
                ++runs[latest->second].width;
                continue;
            }
            if (runs.size() == most) return {};
            latest->second = runs.size();
            runs.push_back({0, tap, row, 1});
        }
    }
    return runs;
}

}  // namespace

Fusion::Fusion(const Circuit& circuit, const std::vector<Signal>& roots)
    : circuit_(circuit), uses_(circuit.signal_count()) {
    std::vector<Signal> pending = roots;
    while (!pending.empty()) {
        const Signal signal = pending.back();
        pending.pop_back();
        if (uses_[signal]++ > 0) continue;
        for (const Signal operand : circuit.operands(signal)) pending.push_back(operand);
    }
}

Task Fusion::task(Signal signal) const {
    const std::span<const Signal> operands = circuit_.operands(signal);
    if (is_source(node(signal).op)) return {Task::Kind::stored};
    switch (node(signal).op) {
    case Op::select:
        return choice(operands[0], operands[1], operands[2]);
    case Op::times:
        return choice(operands[0], operands[1], no_signal);
    case Op::sum:
    case Op::wiring: {
        Task combined{Task::Kind::combine};
        add_segments(signal, combined);
        return combined;
    }
    case Op::linear:
        return linear(signal);
    case Op::remainder:
        return remainder(signal);
    case Op::dot:
        return dot(signal);
    default:
        return {Task::Kind::plain, {operands.begin(), operands.end()}};
    }
}

Condition Fusion::condition(Signal bit) const {
    bool high_if = true;
    while (node(bit).op == Op::bitwise_not) {
        high_if = !high_if;
        bit = circuit_.operands(bit).front();
    }
    const Node& source = node(bit);
    const Signal operand = is_source(source.op) ? no_signal : circuit_.operands(bit).front();
    if (source.op == Op::wiring) {
        const int from = source.segments().front().from;
        const Limb mask = Limb{1} << (from % 64);
        return {{operand, from / 64, mask, mask}, high_if};
    }
    if (source.op == Op::equals && node(operand).width <= 64) {
        return {{operand, 0, ~Limb{0}, source.bits().words().front()}, high_if};
    }
    return {{bit, 0, 1, 1}, high_if};
}

bool Fusion::is_zero(Signal signal) const {
    return node(signal).op == Op::constant && node(signal).bits().is_zero();
}

bool Fusion::is_shift_by_one(Signal signal, const Divisor& divisor) const {
    const Node& step = node(signal);
    return step.op == Op::remainder && step.amount == 1 && step.divisor() == divisor &&
           node(circuit_.operands(signal).front()).width == step.width;
}

// Terms that are sums or wiring themselves are taken in, unless that would repeat work.
void Fusion::add_segments(Signal signal, Task& task) const {
    std::vector<Signal> pending{signal};
    const auto add = [&](Signal source, int from, int to, int width) {
        if (is_zero(source)) return;
        task.segments.push_back({static_cast<int>(task.inputs.size()), from, to, width});
        task.inputs.push_back(source);
    };
    while (!pending.empty()) {
        const Signal term = pending.back();
        pending.pop_back();
        const std::span<const Signal> operands = circuit_.operands(term);
        const bool only_here = term == signal || uses_[term] == 1;
        if (node(term).op == Op::sum && only_here) {
            pending.insert(pending.end(), operands.begin(), operands.end());
        } else if (node(term).op == Op::wiring &&
                   (only_here || node(term).segments().size() == 1)) {
            for (const Segment& segment : node(term).segments()) {
                add(operands[segment.operand], segment.from, segment.to, segment.width);
            }
        } else {
            add(term, 0, 0, node(term).width);
        }
    }
}

Task Fusion::choice(Signal bit, Signal if_one, Signal if_zero) const {
    const auto [test, high_if] = condition(bit);
    if (!high_if) std::swap(if_one, if_zero);
    return {Task::Kind::choice, {if_one, if_zero}, {}, test};
}

Task Fusion::linear(Signal signal) const {
    // A run costs about as much as the table of two nibbles.
    const Signal operand = circuit_.operands(signal).front();
    std::vector<Segment> runs = diagonal_runs(node(signal).map(), 2 + node(operand).width / 8);
    const Task::Kind kind = runs.empty() ? Task::Kind::plain : Task::Kind::combine;
    return {kind, {operand}, std::move(runs)};
}

// A row far down a chain of shifts is computed from the first, so the rows between are not needed.
Task Fusion::remainder(Signal signal) const {
    const Divisor& divisor = node(signal).divisor();
    Signal operand = circuit_.operands(signal).front();
    int shift = node(signal).amount;
    while (is_shift_by_one(operand, divisor)) {
        operand = circuit_.operands(operand).front();
        ++shift;
    }
    if (node(operand).width != node(signal).width) {
        return {Task::Kind::plain, {operand}, {}, {}, shift, &divisor};
    }
    return {Task::Kind::ring, {no_signal, no_signal, operand, no_signal}, {}, {}, shift, &divisor};
}

// A digit times a chain of shifted rows is a product in the ring.
Task Fusion::dot(Signal signal) const {
    const std::span<const Signal> operands = circuit_.operands(signal);
    const std::span<const Signal> rows = operands.subspan(2);
    const Signal addend = operands[1];
    const Node& witness = node(rows.size() > 1 ? rows[1] : addend);
    bool is_chain = witness.op == Op::remainder;
    for (std::size_t j = 1; is_chain && j < rows.size(); ++j) {
        is_chain = is_shift_by_one(rows[j], witness.divisor()) &&
                   circuit_.operands(rows[j]).front() == rows[j - 1];
    }
    if (!is_chain) return {Task::Kind::plain, {operands.begin(), operands.end()}};

    Task product{Task::Kind::ring, {rows[0], operands[0], no_signal, no_signal}};
    product.shift = static_cast<int>(rows.size());
    product.divisor = &witness.divisor();
    if (node(addend).op == Op::remainder) {
        const Task shifted = remainder(addend);
        if (shifted.kind == Task::Kind::ring && shifted.shift == product.shift &&
            *shifted.divisor == *product.divisor) {
            product.inputs[2] = shifted.inputs[2];
            return product;
        }
    }
    if (!is_zero(addend)) product.inputs[3] = addend;
    return product;
}

}  // namespace gfsim::circuit::engine
