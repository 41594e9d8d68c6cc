#pragma once

#include <vector>

#include "circuit/circuit.hpp"
#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::engine {

/// Something that a program must compute.
struct Goal {
    Signal signal;
    Limb* destination;
    int limbs;
    /// A signal whose value the destination has already, if any.
    Signal present = ~Signal{0};
    /// The destination counts the runs in which the signal is high.
    bool is_tally = false;
};

/// Orders the steps that reach the goals. Logic that only one side of a multiplexer needs runs only
/// when that side is chosen, and logic over values that mostly hold only when one has changed.
/// `values` says where inputs and registers are kept.
Schedule schedule(const Circuit& circuit, const std::vector<Goal>& goals,
                  std::vector<const Limb*> values, Arena& arena, Plans& plans);

}  // namespace gfsim::circuit::engine
