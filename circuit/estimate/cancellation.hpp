#pragma once

#include <optional>

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// What synthesis leaves of the chains of sums that a dense modulus makes. It maps a gate from any
/// few nets behind it, and so finds that (a + b) + (b + c) is a + c. The counts as described stay.
/// Gives nothing if no term cancels.
std::optional<LoweredCircuit> with_terms_cancelled(const LoweredCircuit& lowered);

}  // namespace gfsim::circuit
