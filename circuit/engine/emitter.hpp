#pragma once

#include <vector>

#include "base/isa.hpp"
#include "circuit/engine/fusion.hpp"
#include "circuit/engine/plans.hpp"

namespace gfsim::circuit::engine {

/// The last pass of the word-level engine: tasks to instructions. Programs are written from their
/// end, so each call is given the instruction that follows, and returns its own first one.
class Emitter {
public:
    /// `values` says where each signal is kept, by the time that it is emitted or read.
    Emitter(const Circuit& circuit, const std::vector<const Limb*>& values, Arena& arena,
            Plans& plans, Isa isa);

    const Instruction* task(Signal signal, const Task& task, Limb* out, const Instruction* next);
    /// no_signal is zero.
    const Instruction* copy(Signal from, Limb* out, int limbs, const Instruction* next);
    const Instruction* branch(const Test& test, const Instruction* if_holds,
                              const Instruction* otherwise);
    const Instruction* tally(const Condition& condition, Limb* counter, const Instruction* next);

private:
    const Instruction* add(KernelKind kind, Instruction instruction);
    Instruction testing(const Test& test, Instruction instruction) const;
    const Instruction* combine(const Task& task, Instruction base);
    const Instruction* plain(const Node& node, const Task& task, Instruction base);
    const Instruction* chain(KernelKind kind, const std::vector<Signal>& terms, Instruction base);
    const Instruction* wide_remainder(const Task& task, Instruction base);
    const Instruction* carryless(const Node& node, const Task& task, Instruction base);
    const Limb* value_or(Signal signal, const Limb* absent) const;
    int width(Signal signal) const { return circuit_.node(signal).width; }

    const Circuit& circuit_;
    const std::vector<const Limb*>& values_;
    Arena& arena_;
    Plans& plans_;
    Kernel (*find_kernel_)(KernelKind, int) = portable::find_kernel;
};

}  // namespace gfsim::circuit::engine
