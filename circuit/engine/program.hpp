#pragma once

#include <vector>

#include "circuit/engine/scheduler.hpp"
#include "circuit/native/translator.hpp"

namespace gfsim::circuit::engine {

/// What the programs of one engine share.
struct Workspace {
    Workspace(const Circuit& simulated, Isa level)
        : circuit(simulated), isa(level), sources(simulated.signal_count()) {}

    const Circuit& circuit;
    Isa isa;
    /// By signal, where inputs and registers are kept.
    std::vector<const Limb*> sources;
    Arena arena;
    Plans plans{arena};
};

/// Reaches some goals: by the portable kernels at first, and by x86-64 code once it has been
/// translated. Both work on the same registers, so the change may come between any two runs.
class Program {
public:
    /// Does nothing.
    Program() = default;
    Program(Workspace& space, std::vector<Goal> goals, const Commit& commit = {});

    /// Not for the portable level. Leaves the program as it is if this build has no translator, or
    /// the system allows no new executable memory.
    void translate(Workspace& space);

    /// At least once, and again until `flag & mask` is not zero, but `most` times at most. Returns
    /// how many of those runs were left.
    std::int64_t repeat(const Limb* flag, Limb mask, std::int64_t most) const {
        if (code_ != nullptr) return code_(flag, mask, most);
        do {
            interpret(first_);
        } while (--most > 0 && (*flag & mask) == 0);
        return most;
    }

    void run() const {
        const Limb unused = 0;
        if (first_ != nullptr) repeat(&unused, 0, 1);
    }

private:
    Schedule make_schedule(Workspace& space) const;

    std::vector<Goal> goals_;
    Commit commit_;
    const Instruction* first_ = nullptr;
    native::Code code_ = nullptr;
};

}  // namespace gfsim::circuit::engine
