#pragma once

#include "circuit/estimate/cell_technology.hpp"
#include "explore/synthesis/cell_library.hpp"

namespace gfsim::explore {

/// The technology that a library's own tables suggest, without any synthesis. Calibration starts
/// from it, and keeps its energies.
circuit::CellTechnology table_figures(const CellLibrary& library);

}  // namespace gfsim::explore
