#pragma once

#include <string_view>

#include "circuit/gates/lower_block.hpp"
#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// Counts the gates that the marked sinks need, and merges those that are identical.
Variant make_variant(const LoweredBlock& lowered, std::string_view used_sinks);

}  // namespace gfsim::circuit
