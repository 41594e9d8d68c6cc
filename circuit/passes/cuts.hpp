#pragma once

#include <vector>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// By net, the stage that computes it; the inputs are in stage 0. No stage has more levels than it
/// must. Each cut is a minimum cut between its two neighbours, in nets that cross it.
/// `levels_after` follow the outputs, and count towards the last stage.
std::vector<int> assign_stages(const Network& network, int stages, int levels_after);

}  // namespace gfsim::circuit
