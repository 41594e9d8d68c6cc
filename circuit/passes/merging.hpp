#pragma once

#include <span>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// Without the gates that repeat an earlier one that is no later. Sums of the same terms count as
/// the same, however they are bracketed. `arrivals` has the level of each net before the gates.
Network merged(const Network& network, std::span<const int> arrivals);

}  // namespace gfsim::circuit
