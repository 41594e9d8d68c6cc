#pragma once

#include <span>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// Takes apart each tree of XOR gates, builds once the pairs of terms that several have, and joins
/// the rest earliest first. No tree gets later than its terms require. `arrivals` has the level of
/// each net before the gates.
Network with_sums_rebuilt(const Network& network, std::span<const int> arrivals);

}  // namespace gfsim::circuit
