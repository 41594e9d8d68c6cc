#pragma once

#include <map>

#include "circuit/engine/emitter.hpp"
#include "circuit/native/gate_network.hpp"
#include "circuit/native/sliding_network.hpp"

namespace gfsim::circuit::native {

/// Writes the code that gives signals their values.
class LogicWriter {
public:
    LogicWriter(const Circuit& circuit, const engine::Schedule& schedule, engine::Plans& plans,
                Assembler& code);

    /// Empty for no_signal.
    Value value(Signal signal) const;

    void compute(const engine::Step& step);
    void copy(const engine::Step& step);
    /// Writes the test, and says what the zero flag then means.
    bool holds_if_zero(const engine::Test& test);
    /// For what the portable kernels do as well as any code.
    void interpret(const engine::Instruction* program);
    /// Once, after the program.
    void write_subroutines();

private:
    /// The value as a term or a factor, for which a constant has no more bits than it needs.
    Value term(Signal signal) const;
    bool suits_a_loop(const engine::Step& step) const;
    void compare(const Xbyak::Reg64& reg, Limb with);
    void choose(const engine::Step& step);
    void operate(const Node& node, const engine::Step& step);
    void limb_by_limb(const Node& node, const engine::Step& step);
    void decide(const Node& node, const engine::Step& step);
    void look_up(const Node& node, const engine::Step& step);
    void carryless(const Node& node, const engine::Step& step);

    const Circuit& circuit_;
    const engine::Schedule& schedule_;
    engine::Plans& plans_;
    Assembler& code_;
    engine::Emitter emitter_;
    /// The instances of a block share the code of its networks.
    std::map<const Node*, SlidingNetwork> networks_;
    std::map<const Node*, GateNetwork> gate_networks_;
};

}  // namespace gfsim::circuit::native
