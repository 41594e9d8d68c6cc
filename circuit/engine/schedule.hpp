#pragma once

#include <vector>

#include "circuit/engine/fusion.hpp"

// What the scheduler hands to the interpreter's emitter or to the translator.

namespace gfsim::circuit::engine {

/// In place of a step's index: the program ends.
constexpr int no_step = -1;

struct Step {
    enum class Kind : std::uint8_t {
        compute,  ///< `signal` by `task`, into `out`
        copy,     ///< `signal` into `out`; no_signal is zero
        tally,    ///< adds one to *out if task.test gives `high_if`
        branch,   ///< to `next` if task.test holds, else to `otherwise`
        /// To `otherwise` if task.inputs are as `out` recorded them, else records them and goes to
        /// `next`. The record is a limb that says whether there is one, and then the values.
        watch,
    };

    template <typename Action>
    void for_each_read(const Action& action) const {
        for (const Signal input : task.inputs) {
            if (input != no_signal) action(input);
        }
        if (task.test.signal != no_signal) action(task.test.signal);
        if (kind == Kind::copy && signal != no_signal) action(signal);
    }

    Kind kind;
    Signal signal = no_signal;
    Task task;
    Limb* out = nullptr;
    int limbs = 1;
    bool high_if = true;
    int next = no_step;
    int otherwise = no_step;
};

/// Limbs that a program copies as it ends.
struct Commit {
    const Limb* from = nullptr;
    Limb* to = nullptr;
    int limbs = 0;
};

struct Schedule {
    /// Each leads only to steps before it, and the last runs first.
    std::vector<Step> steps;
    /// Where each signal is kept, by the time that it is read.
    std::vector<const Limb*> values;
    /// The places of one limb that matter only while the program runs.
    std::vector<const Limb*> narrow_temporaries;
    Commit commit;
};

}  // namespace gfsim::circuit::engine
