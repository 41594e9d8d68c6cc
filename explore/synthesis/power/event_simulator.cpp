#include "explore/synthesis/power/event_simulator.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace gfsim::explore {
namespace {

bool bit_of(std::uint64_t word, unsigned index) {
    return (word >> index & 1) != 0;
}

}  // namespace

EventSimulator::EventSimulator(const MappedNetlist& netlist)
    : netlist_(netlist), nets_(netlist.net_count), is_stopped_(netlist.net_count) {
    nets_[1].level = true;
    for (const MappedNetlist::Instance& instance : netlist.instances) {
        const liberty::Cell& cell = *instance.cell;
        const std::size_t inputs = instance.inputs.size();
        cells_.push_back({counts_.size(), static_cast<int>(inputs) + (cell.flip_flop ? 1 : 0)});
        counts_.resize(counts_.size() + (inputs << cells_.back().state_bits));
        if (cell.flip_flop) nets_[instance.output].level = cell.flip_flop->shows_inverse_of_state;
    }
    // Flip-flops read logic that comes after them.
    for (int pass = 0; pass < 2; ++pass) {
        for (std::size_t index = 0; index < cells_.size(); ++index) {
            const MappedNetlist::Instance& instance = netlist.instances[index];
            unsigned& state = cells_[index].state = 0;
            for (std::size_t i = 0; i < instance.inputs.size(); ++i)
                state |= (level(instance.inputs[i].net) ? 1U : 0U) << i;
            if (!instance.cell->flip_flop)
                nets_[instance.output].level = bit_of(instance.cell->function, state);
        }
    }
}

std::span<const EventSimulator::Count> EventSimulator::counts(std::size_t instance,
                                                              int input) const {
    const CellState& cell = cells_[instance];
    const std::size_t states = std::size_t{1} << cell.state_bits;
    return std::span(counts_).subspan(cell.first_count + input * states, states);
}

void EventSimulator::clock(const std::vector<bool>& inputs, bool counts) {
    counts_now_ = counts;
    times_.clear();
    for (NetState& net : nets_) net.first = net.end = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) nets_[netlist_.inputs[i]].level = inputs[i];
    std::size_t clocked = 0;
    for (; clocked < cells_.size(); ++clocked) {
        const MappedNetlist::Instance& instance = netlist_.instances[clocked];
        if (const auto& gate = instance.cell->clock_gate) {
            pulse_clock_gate(clocked, *gate);
        } else if (const auto& flip_flop = instance.cell->flip_flop) {
            pulse_flip_flop(clocked, *flip_flop);
        } else {
            break;
        }
    }
    for (std::size_t index = clocked; index < cells_.size(); ++index) follow_inputs(index);
    for (std::size_t index = 0; index < clocked; ++index) follow_inputs(index);
}

void EventSimulator::count(const CellState& cell, int input, unsigned state,
                           std::uint32_t Count::* what) {
    if (counts_now_) ++(counts_[cell.first_count + (input << cell.state_bits) + state].*what);
}

void EventSimulator::pulse_clock_gate(std::size_t index, const liberty::ClockGate& gate) {
    const CellState& cell = cells_[index];
    const bool is_enabled = bit_of(cell.state, gate.enable);
    is_stopped_[netlist_.instances[index].output] = !is_enabled;
    count(cell, gate.clock, cell.state, &Count::input);
    if (is_enabled) count(cell, gate.clock, cell.state, &Count::output);
}

void EventSimulator::pulse_flip_flop(std::size_t index, const liberty::FlipFlop& flip_flop) {
    const MappedNetlist::Instance& instance = netlist_.instances[index];
    const MappedNetlist::Input& clock = instance.inputs[flip_flop.clock];
    if (is_stopped_[clock.net]) return;
    CellState& cell = cells_[index];
    count(cell, flip_flop.clock, cell.state, &Count::input);
    const unsigned held_bit = cell.state_bits - 1;
    const MappedNetlist::Net data = instance.inputs[flip_flop.data.input].net;
    // Another flip-flop may have changed that net at this very edge.
    const bool has_changed = nets_[data].first < nets_[data].end;
    const bool next = (level(data) != has_changed) != flip_flop.data.is_inverted;
    if (next == bit_of(cell.state, held_bit)) return;
    cell.state ^= 1U << held_bit;
    count(cell, flip_flop.clock, cell.state, &Count::output);
    NetState& output = nets_[instance.output];
    output.level = !output.level;
    output.first = times_.size();
    times_.push_back(counts_now_ ? clock.delay[output.level ? 0 : 1] : 0);
    output.end = times_.size();
}

void EventSimulator::follow_inputs(std::size_t index) {
    constexpr Ticks never = std::numeric_limits<Ticks>::max();
    const MappedNetlist::Instance& instance = netlist_.instances[index];
    const int inputs = static_cast<int>(instance.inputs.size());
    std::array<NetState, liberty::input_tables.size()> left;
    const auto next_time = [&] {
        Ticks time = never;
        for (int i = 0; i < inputs; ++i) {
            if (left[i].first < left[i].end) time = std::min(time, times_[left[i].first]);
        }
        return time;
    };
    for (int i = 0; i < inputs; ++i) left[i] = nets_[instance.inputs[i].net];
    Ticks now = next_time();
    if (now == never) return;

    CellState& cell = cells_[index];
    const bool is_logic = !instance.cell->flip_flop && !instance.cell->clock_gate;
    NetState& output = nets_[instance.output];
    if (is_logic) output.first = times_.size();
    // The input and the state that caused the output's last change, until that is certain.
    std::optional<std::pair<int, unsigned>> cause;
    const auto confirm = [&] {
        if (cause) count(cell, cause->first, cause->second, &Count::output);
    };
    for (; now != never; now = next_time()) {
        unsigned changed = 0;
        for (int i = 0; i < inputs; ++i) {
            if (left[i].first == left[i].end || times_[left[i].first] != now) continue;
            ++left[i].first;
            changed |= 1U << i;
            cell.state ^= 1U << i;
            count(cell, i, cell.state, &Count::input);
        }
        if (!is_logic || bit_of(instance.cell->function, cell.state) == output.level) continue;
        output.level = !output.level;
        if (cause && times_.back() > now) {
            times_.pop_back();
            cause.reset();
            continue;
        }
        confirm();
        Ticks delay = never;
        for (int i = 0; i < inputs; ++i) {
            const Ticks path = instance.inputs[i].delay[output.level ? 0 : 1];
            if (!bit_of(changed, i) || path >= delay) continue;
            delay = path;
            cause = {i, cell.state};
        }
        times_.push_back(counts_now_ ? now + delay : 0);
    }
    confirm();
    if (is_logic) output.end = times_.size();
}

}  // namespace gfsim::explore
