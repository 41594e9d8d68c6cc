#include "circuit/engine/word_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "circuit/engine/program.hpp"

namespace gfsim::circuit {

using engine::Goal;
using engine::Limb;
using engine::Program;

namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

}  // namespace

/// Registers are kept twice. A clock computes `next` from `present` and then copies it back, so
/// between clocks the two are equal, and a register that holds costs nothing.
struct WordEngine::Machine : engine::Workspace {
    struct Output {
        /// Empty if the output is a register or an input itself.
        Program program;
        std::span<const Limb> value;
        /// For one bit of a register or an input, which can be read without the program.
        const Limb* flag = nullptr;
        Limb mask = 0;
    };

    Machine(const Circuit& simulated, Isa level, int interpreted_edges)
        : Workspace(simulated, level),
          edges_to_translation(level == Isa::portable ? never : std::max(0, interpreted_edges)) {
        place_inputs();
        std::vector<Goal> goals = place_registers();
        const Block& top = circuit.top();
        tallies = arena.limbs(top.probes.size());
        for (std::size_t i = 0; i < top.probes.size(); ++i) {
            goals.push_back({.signal = circuit.driver(0, top.probes[i].node),
                             .destination = tallies + i,
                             .is_tally = true});
        }
        clock = Program(*this, std::move(goals), {next, present, static_cast<int>(state_limbs)});

        for (const Block::Port& port : top.outputs) {
            outputs.push_back(make_output(circuit.driver(0, port.node)));
        }
    }

    Output make_output(Signal signal) {
        const Node& node = circuit.node(signal);
        const int limbs = words_for(node.width);
        if (const Limb* const kept = sources[signal])
            return {{}, std::span(kept, limbs), kept, ~Limb{0}};
        Limb* const value = arena.limbs(limbs);
        Output output{Program(*this, {{signal, value, limbs}}), std::span(value, limbs)};
        if (node.op == Op::wiring && node.width == 1) {
            const Limb* const source = sources[circuit.operands(signal).front()];
            const int from = node.segments().front().from;
            if (source != nullptr) output.flag = source + from / 64;
            output.mask = Limb{1} << (from % 64);
        }
        return output;
    }

    bool is_high(const Output& output) const {
        if (output.flag != nullptr) return (*output.flag & output.mask) != 0;
        output.program.run();
        return output.value.front() != 0;
    }

    /// Returns the number of edges: one, and up to `most` while the flag is low.
    std::int64_t step(const Limb* flag, Limb mask, std::int64_t most) {
        if (edges_to_translation == 0) translate();
        most = std::min(most, edges_to_translation);
        const std::int64_t edges = most - clock.repeat(flag, mask, most);
        edges_to_translation -= edges;
        return edges;
    }

    std::int64_t step() { return step(reset, 0, 1); }

    void translate() {
        edges_to_translation = never;
        clock.translate(*this);
        for (Output& output : outputs) output.program.translate(*this);
    }

    void place_inputs() {
        reset = arena.limbs(1);
        for (Signal signal = 0; signal < sources.size(); ++signal) {
            if (circuit.node(signal).op == Op::reset) sources[signal] = reset;
        }
        for (const Block::Port& port : circuit.top().inputs) {
            const int limbs = words_for(input_widths.emplace_back(circuit.top().width(port.node)));
            inputs.emplace_back(arena.limbs(limbs), limbs);
            sources[circuit.driver(0, port.node)] = inputs.back().data();
        }
    }

    std::vector<Goal> place_registers() {
        for (const Circuit::Register& reg : circuit.registers()) {
            register_offsets.push_back(state_limbs);
            state_limbs += words_for(reg.width);
        }
        present = arena.limbs(state_limbs + 1);
        next = arena.limbs(state_limbs + 1);
        std::vector<Goal> goals;
        for (const Circuit::Register& reg : circuit.registers()) {
            const std::size_t offset = register_offsets[goals.size()];
            sources[reg.value] = present + offset;
            goals.push_back({reg.next, next + offset, words_for(reg.width), reg.value});
        }
        return goals;
    }

    std::int64_t edges_to_translation;
    Limb* reset = nullptr;
    std::vector<std::span<Limb>> inputs;
    std::vector<int> input_widths;
    std::vector<std::size_t> register_offsets;
    std::size_t state_limbs = 0;
    Limb* present = nullptr;
    Limb* next = nullptr;
    Limb* tallies = nullptr;
    Program clock;
    std::vector<Output> outputs;
};

WordEngine::WordEngine(const Circuit& circuit, Isa isa, int interpreted_edges)
    : first_form_(circuit.first_form()),
      machine_(
          std::make_unique<Machine>(first_form_ ? *first_form_ : circuit, isa, interpreted_edges)),
      inputs_(machine_->inputs) {}
WordEngine::~WordEngine() = default;
WordEngine::WordEngine(WordEngine&&) noexcept = default;

void WordEngine::set_reset(bool high) {
    *machine_->reset = high ? 1 : 0;
}

void WordEngine::set_input(int port, const Bits& value) {
    if (const int width = machine_->input_widths.at(port); value.width() != width) {
        throw std::invalid_argument(fmt::format("input '{}' has {} bits, not {}",
                                                machine_->circuit.top().inputs[port].name, width,
                                                value.width()));
    }
    std::ranges::copy(value.words(), input_words(port).begin());
}

bool WordEngine::level(int port) {
    return machine_->is_high(machine_->outputs[port]);
}

void WordEngine::step() {
    machine_->step();
}

std::int64_t WordEngine::step_until(int output_port, std::int64_t limit) {
    const Machine::Output& output = machine_->outputs[output_port];
    std::int64_t edges = 0;
    while (edges < limit && !machine_->is_high(output)) {
        edges += output.flag != nullptr ? machine_->step(output.flag, output.mask, limit - edges)
                                        : machine_->step();
    }
    return edges;
}

Bits WordEngine::output(int port) {
    const Block& top = machine_->circuit.top();
    const int width = top.width(top.outputs.at(port).node);
    return Bits::from_words(width, output_words(port));
}

std::span<const std::uint64_t> WordEngine::output_words(int port) {
    machine_->outputs[port].program.run();
    return machine_->outputs[port].value;
}

Bits WordEngine::register_value(int index) const {
    return Bits::from_words(machine_->circuit.registers().at(index).width, register_words(index));
}

std::span<const std::uint64_t> WordEngine::register_words(int index) const {
    const std::size_t words = words_for(machine_->circuit.registers().at(index).width);
    return {machine_->present + machine_->register_offsets[index], words};
}

void WordEngine::flip(int register_index, int bit) {
    const Circuit::Register& reg = machine_->circuit.registers().at(register_index);
    if (bit < 0 || bit >= reg.width) {
        throw std::out_of_range(fmt::format("register '{}' has no bit {}", reg.path, bit));
    }
    const std::size_t limb = machine_->register_offsets[register_index] + bit / 64;
    machine_->next[limb] = machine_->present[limb] ^= Limb{1} << (bit % 64);
}

std::int64_t WordEngine::probe_count(int probe) const {
    return static_cast<std::int64_t>(machine_->tallies[probe]);
}

}  // namespace gfsim::circuit
