#pragma once

#include "explore/import/fitting/baseline.hpp"

namespace gfsim::explore {

struct Fit {
    Adapter adapter;
    /// If not, a second operation ends otherwise than it does alone.
    bool can_repeat = true;
    /// If that resets the module before each start: one that waits until it is idle instead.
    std::optional<Adapter> without_reset;
};

/// The cheapest adapter under which the module does what it did in the baseline, with the least
/// interval that it keeps. One for a unit may be restarted at any time. Throws Infeasible if there
/// is none, or an operand is not held that must be.
Fit fit(const Baseline& baseline, bool is_for_unit);

/// What the adapter adds, a line each.
std::vector<std::string> additions(const Adapter& adapter);

}  // namespace gfsim::explore
