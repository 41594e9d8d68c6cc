#pragma once

#include "explore/synthesis/liberty/cells.hpp"

namespace gfsim::explore::liberty {

/// Fills in the arcs, and the set-up time of a flip-flop or a clock gate, of a cell whose function
/// is known. Throws BadInput if one is missing.
void read_timing(Cell& cell, const TableReader& tables);

}  // namespace gfsim::explore::liberty
