#pragma once

#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"
#include "circuit/native/translator.hpp"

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
    Schedule schedule_;
    const Instruction* first_ = nullptr;
    native::Code code_ = nullptr;
};

}  // namespace gfsim::circuit::engine
