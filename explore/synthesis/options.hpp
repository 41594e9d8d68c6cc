#pragma once

#include "explore/cli/command.hpp"

// Arguments that synth and calibrate share.

namespace gfsim::explore {

Option liberty_option();
Option timeout_option();
double timeout_seconds_from(const Arguments& arguments);

}  // namespace gfsim::explore
