#pragma once

#include "explore/cli/command.hpp"
#include "explore/synthesis/cell_library.hpp"

// Arguments that synth and calibrate share.

namespace gfsim::explore {

Option liberty_option();
Option dont_use_option();
CellLibraryPtr library_from(const Arguments& arguments);
/// Which cell stands for each kind of gate, as lines for the user.
std::string choices_text(const CellLibrary& library);

Option timeout_option();
double timeout_seconds_from(const Arguments& arguments);

}  // namespace gfsim::explore
