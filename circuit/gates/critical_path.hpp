#pragma once

#include <vector>

#include "circuit/cost.hpp"
#include "circuit/gates/timing.hpp"

namespace gfsim::circuit {

/// The nets along the longest path, with their names. It is empty only if the outputs are constant.
std::vector<PathStep> critical_path(const Timing& timing);

}  // namespace gfsim::circuit
