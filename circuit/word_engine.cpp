#include "circuit/word_engine.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "circuit/engine/program.hpp"
#include "circuit/engine/scheduler.hpp"

namespace gfsim::circuit {

using engine::Goal;
using engine::Limb;
using engine::Program;

/// Registers are kept twice. A clock computes `next` from `present` and then copies it back, so
/// between clocks the two are equal, and a register that holds costs nothing.
struct WordEngine::Machine {
    struct Output {
        /// Empty if the output is a register or an input itself.
        Program program;
        std::span<const Limb> value;
    };

    Machine(const Circuit& simulated, std::int64_t interpreted_edges)
        : circuit(simulated), edges_to_translation(interpreted_edges), plans(arena) {
        std::vector<const Limb*> values(circuit.signal_count());
        place_inputs(values);
        std::vector<Goal> goals = place_registers(values);
        const Block& top = circuit.top();
        tallies = arena.limbs(top.probes.size());
        for (std::size_t i = 0; i < top.probes.size(); ++i) {
            goals.push_back({.signal = circuit.driver(0, top.probes[i].node),
                             .destination = tallies + i,
                             .is_tally = true});
        }
        clock = make_program(goals, values, {next, present, static_cast<int>(state_limbs)});

        for (const Block::Port& port : top.outputs) {
            const Signal signal = circuit.driver(0, port.node);
            const int limbs = words_for(top.width(port.node));
            if (values[signal] != nullptr) {
                outputs.push_back({{}, std::span(values[signal], limbs)});
                continue;
            }
            Limb* const value = arena.limbs(limbs);
            outputs.push_back(
                {make_program({{signal, value, limbs}}, values), std::span(value, limbs)});
        }
    }

    Program make_program(const std::vector<Goal>& goals, const std::vector<const Limb*>& values,
                         const engine::Commit& commit = {}) {
        engine::Schedule schedule = engine::schedule(circuit, goals, values, arena, plans);
        schedule.commit = commit;
        return {circuit, std::move(schedule), arena, plans};
    }

    void step() {
        if (edges_to_translation-- == 0) [[unlikely]]
            translate();
        clock.run();
    }

    void translate() {
        clock.translate(circuit, arena, plans);
        for (Output& output : outputs) output.program.translate(circuit, arena, plans);
    }

    void place_inputs(std::vector<const Limb*>& values) {
        reset = arena.limbs(1);
        for (Signal signal = 0; signal < values.size(); ++signal) {
            if (circuit.node(signal).op == Op::reset) values[signal] = reset;
        }
        for (const Block::Port& port : circuit.top().inputs) {
            const int limbs = words_for(circuit.top().width(port.node));
            inputs.emplace_back(arena.limbs(limbs), limbs);
            values[circuit.driver(0, port.node)] = inputs.back().data();
        }
    }

    std::vector<Goal> place_registers(std::vector<const Limb*>& values) {
        for (const Circuit::Register& reg : circuit.registers()) {
            register_offsets.push_back(state_limbs);
            state_limbs += words_for(reg.width);
        }
        present = arena.limbs(state_limbs + 1);
        next = arena.limbs(state_limbs + 1);
        std::vector<Goal> goals;
        for (const Circuit::Register& reg : circuit.registers()) {
            const std::size_t offset = register_offsets[goals.size()];
            values[reg.value] = present + offset;
            goals.push_back({reg.next, next + offset, words_for(reg.width), reg.value});
        }
        return goals;
    }

    const Circuit& circuit;
    /// Negative if there is none to come.
    std::int64_t edges_to_translation;
    engine::Arena arena;
    engine::Plans plans;
    Limb* reset = nullptr;
    std::vector<std::span<Limb>> inputs;
    std::vector<std::size_t> register_offsets;
    std::size_t state_limbs = 0;
    Limb* present = nullptr;
    Limb* next = nullptr;
    Limb* tallies = nullptr;
    Program clock;
    std::vector<Output> outputs;
};

WordEngine::WordEngine(const Circuit& circuit, Isa isa, int interpreted_edges)
    : machine_(std::make_unique<Machine>(circuit, isa == Isa::portable ? -1 : interpreted_edges)) {}
WordEngine::~WordEngine() = default;
WordEngine::WordEngine(WordEngine&&) noexcept = default;

void WordEngine::set_reset(bool high) {
    *machine_->reset = high ? 1 : 0;
}

void WordEngine::set_input(int port, const Bits& value) {
    const Block& top = machine_->circuit.top();
    const Block::Port& input = top.inputs.at(port);
    if (value.width() != top.width(input.node)) {
        throw std::invalid_argument(fmt::format("input '{}' has {} bits, not {}", input.name,
                                                top.width(input.node), value.width()));
    }
    std::ranges::copy(value.words(), input_words(port).begin());
}

std::span<std::uint64_t> WordEngine::input_words(int port) {
    return machine_->inputs[port];
}

void WordEngine::step() {
    machine_->step();
}

std::int64_t WordEngine::step_until(int output_port, std::int64_t limit) {
    Machine& machine = *machine_;
    const Machine::Output& output = machine.outputs[output_port];
    for (std::int64_t edges = 0;; ++edges) {
        output.program.run();
        if (output.value.front() != 0 || edges >= limit) return edges;
        machine.step();
    }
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
    const int width = machine_->circuit.registers().at(index).width;
    const Limb* first = machine_->present + machine_->register_offsets[index];
    return Bits::from_words(width, std::span(first, words_for(width)));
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
