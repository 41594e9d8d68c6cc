#pragma once

#include <string>
#include <vector>

#include "arch/processor/list_scheduler.hpp"

namespace gfsim::arch {

/// Where one operation runs, and where its result is kept.
struct Placement {
    /// Among the variables, followed by the temporaries; -1 if the result is not stored.
    int reg = -1;
    int multiplier = -1;
    /// Whether its two operands go to the unit's ports in reverse order.
    bool swapped = false;
};

/// Places every operation of all the schedules, which share one datapath.
///
/// The operand multiplexers outweigh the registers, so this anneals towards the fewest inputs to
/// them, a temporary counting as several. It gives every multiplier work if there are products
/// enough. A variable serves as a temporary between its last read and its assignment.
std::vector<std::vector<Placement>> bind_operations(const std::vector<Schedule>& schedules,
                                                    const std::vector<std::string>& variables,
                                                    int multipliers);

}  // namespace gfsim::arch
