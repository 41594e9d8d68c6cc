#pragma once

#include <vector>

#include "circuit/estimate/cost.hpp"
#include "circuit/estimate/timing.hpp"

namespace gfsim::circuit {

/// The nets along the longest path, with their names. It is empty only if the outputs are constant.
std::vector<PathStep> critical_path(const Timing& timing);

}  // namespace gfsim::circuit
