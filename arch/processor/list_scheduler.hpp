#pragma once

#include <vector>

#include "arch/processor/formula.hpp"

namespace gfsim::arch {

/// The units that formulas run on: these multipliers, one linear unit that adds or squares in a
/// clock, and one inverter.
struct Machine {
    int multipliers;
    /// From the clock that starts a product to the one in which `done` is high. That clock can use
    /// the product, and start the next on the same multiplier.
    int product_clocks;
};

/// An operation and its clocks, counted from the formula's first.
struct TimedOperation : Formula::Operation {
    /// In which it reads its operands.
    int issue = -1;
    /// At whose end a register can take its result.
    int write = -1;
    /// In which its result is last read; -1 if never.
    int last_read = -1;

    /// Whether its unit has the handshake, and so offers the result in the clock `write` itself.
    bool forwards() const {
        return kind == Formula::Kind::multiply || kind == Formula::Kind::invert;
    }
    /// Whether its result needs a register.
    bool is_stored() const {
        return kind != Formula::Kind::read && (!target.empty() || last_read > write);
    }
};

using Schedule = std::vector<TimedOperation>;

/// List scheduling, longest remaining path first. The priorities are then disturbed a fixed number
/// of times, to keep the shortest schedule and, of equals, the one that needs fewest registers.
///
/// An inversion may take any time, so nothing overlaps it, and it counts as one clock here.
Schedule list_schedule(const Formula& formula, const Machine& machine);

}  // namespace gfsim::arch
