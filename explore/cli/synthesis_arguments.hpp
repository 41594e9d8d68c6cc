#pragma once

#include "explore/cli/command.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/technology/technology.hpp"

// Arguments that synth, calibrate and find share.

namespace gfsim::explore {

Option liberty_option();
Option dont_use_option();
CellLibraryPtr library_from(const Arguments& arguments);
/// The shipped technology that was calibrated on these very cells, or else their tables' figures.
TechnologyPtr technology_for(const CellLibrary& library);
/// Which cell stands for each kind of gate, as lines for the user.
std::string choices_text(const CellLibrary& library);

Option timeout_option();
double timeout_seconds_from(const Arguments& arguments);

}  // namespace gfsim::explore
