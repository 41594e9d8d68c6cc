#pragma once

#include <vector>

#include "explore/import/fitting/pinout.hpp"

namespace gfsim::explore {

/// What each net of a module is to the design around it.
struct NetRoles {
    /// The nearest to the ports that a net leads within a clock.
    enum class Reach : std::uint8_t { done, result, flip_flop, nothing };

    /// Throws Infeasible if the outputs depend on a wire that nothing drives.
    explicit NetRoles(const Pinout& pinout);

    /// Core gates work on the operands. A gate that only steers them is support, as is control.
    bool is_core(const circuit::Gate& gate) const;

    /// By net: whether the operands can reach it, in any number of clocks.
    std::vector<bool> is_data;
    std::vector<Reach> reach;
};

}  // namespace gfsim::explore
