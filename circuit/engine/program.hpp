#pragma once

#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::engine {

/// A schedule that can be run: by the portable kernels at first, and by x86-64 code once it has
/// been translated. Both work on the same memory, so the change may come between any two runs.
class Program {
public:
    /// Does nothing.
    Program() = default;
    Program(const Circuit& circuit, Schedule schedule, Arena& arena, Plans& plans);

    /// Needs the avx2 level. Leaves the program as it is if this build has no translator, or the
    /// system allows no new executable memory.
    void translate(const Circuit& circuit, Arena& arena, Plans& plans);

    void run() const {
        if (code_ != nullptr) return code_();
        if (first_ != nullptr) interpret(first_);
    }

private:
    Schedule schedule_;
    const Instruction* first_ = nullptr;
    void (*code_)() = nullptr;
};

}  // namespace gfsim::circuit::engine
