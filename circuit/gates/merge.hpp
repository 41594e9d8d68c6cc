#pragma once

#include <string_view>

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

enum class Twins : std::uint8_t { merged, kept };

/// Counts the gates that the marked sinks need. `twins` is what becomes of identical ones.
Variant make_variant(const Block& block, const Netlist& netlist, std::string_view used_sinks,
                     Twins twins = Twins::merged);

}  // namespace gfsim::circuit
