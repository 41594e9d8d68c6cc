#pragma once

#include "circuit/technology.hpp"
#include "explore/synthesis/cell_library.hpp"

namespace gfsim::explore {

/// The technology that a library's own tables suggest, without any synthesis. Calibration starts
/// from it, and keeps its energies.
circuit::Technology table_figures(const CellLibrary& library);

}  // namespace gfsim::explore
