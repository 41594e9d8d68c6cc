#pragma once

#include "explore/import/fitting/adapter.hpp"
#include "explore/import/fitting/rig.hpp"

namespace gfsim::explore {

/// Operands to try a module on.
struct Sample {
    std::vector<models::Values> operands;
    std::int64_t max_latency_cycles;
    /// Of the first few. They serve only to find the latency of a module without `done`.
    std::vector<models::Values> expected;
};

/// What a module does with each operation by itself, when all its operands are held. It may be
/// wrong.
struct Baseline {
    /// Throws Infeasible if it does not end, or gives other results another time.
    Baseline(const Pinout& pinout, const Sample& sample);

    /// Empty if the operation does not end.
    models::Values results_for(const models::Values& operands) const;
    /// Whether the module gives the same results under another adapter.
    bool is_kept_by(const Adapter& other) const;
    /// Whether the operand may change once the module has seen its start.
    bool may_change(const std::string& operand) const;

    const Pinout& pinout;
    Adapter adapter;
    std::vector<Observation> observations;
    std::int64_t max_latency_cycles = 0;
};

}  // namespace gfsim::explore
