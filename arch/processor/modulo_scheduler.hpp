#pragma once

#include <vector>

#include "arch/processor/dataflow.hpp"

namespace gfsim::arch {

/// When and where the nodes of a Dataflow run. Clocks count from the first pass's first, and a node
/// of the repeated pass comes one period after its twin.
struct LoopSchedule {
    /// The clocks of a pass. Each issues its products within them; results may arrive in the next.
    int period_clocks = 0;
    /// By node: the clock in which it reads its operands.
    std::vector<int> issue;
    /// By node, for products.
    std::vector<int> multiplier;

    int ready(const Dataflow& flow, int node) const {
        return issue[node] + flow.nodes[node].clocks;
    }
    /// Moves a chained node, with its twin, as far as the nodes around it allow.
    void advance(const Dataflow& flow, int node);
    void delay(const Dataflow& flow, int node);
    /// Of the deepest chain of logic in any clock, roughly.
    int chain_levels(const Dataflow& flow) const;
};

/// Tries every order of the body's products, on the multipliers in turn, for the shortest period.
/// Of those schedules it keeps the one that chains the least logic. What follows the loop is put
/// into the first free clocks, longest remaining path first.
LoopSchedule modulo_schedule(const Dataflow& flow, const ChainedMachine& machine);

}  // namespace gfsim::arch
