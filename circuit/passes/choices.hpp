#pragma once

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// A choice between z + r and z becomes z + s·r, which is a sum that can be rebalanced.
Network with_choices_as_sums(const Network& network);

}  // namespace gfsim::circuit
