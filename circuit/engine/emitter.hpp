#pragma once

#include <vector>

#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::engine {

/// Turns steps into instructions for the portable kernels. Programs are written from their end, so
/// each call is given the instruction that follows, and returns its own first one.
class Emitter {
public:
    Emitter(const Circuit& circuit, const Schedule& schedule, Arena& arena, Plans& plans)
        : circuit_(circuit), schedule_(schedule), arena_(arena), plans_(plans) {}

    const Instruction* program();
    const Instruction* compute(const Step& step, const Instruction* next);

private:
    const Instruction* add(KernelKind kind, Instruction instruction);
    Instruction testing(const Test& test, Instruction instruction) const;
    const Instruction* step(const Step& step, const Instruction* next,
                            const Instruction* otherwise);
    const Instruction* watch(const Step& step, const Instruction* if_changed,
                             const Instruction* otherwise);
    const Instruction* combine(const Task& task, Instruction base);
    const Instruction* narrow_combine(const Task& task, Instruction base);
    const Instruction* plain(const Node& node, const Task& task, Instruction base);
    const Instruction* chain(KernelKind kind, const std::vector<Signal>& terms, Instruction base);
    const Instruction* wide_remainder(const Task& task, Instruction base);
    const Instruction* carryless(const Node& node, const Task& task, Instruction base);
    const Instruction* sliding(const Node& node, const Task& task, Instruction base);
    const Limb* value(Signal signal) const { return schedule_.values[signal]; }
    const Limb* value_or(Signal signal, const Limb* absent) const;
    int width(Signal signal) const { return circuit_.node(signal).width; }

    const Circuit& circuit_;
    const Schedule& schedule_;
    Arena& arena_;
    Plans& plans_;
};

}  // namespace gfsim::circuit::engine
