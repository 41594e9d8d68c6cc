#pragma once

#include <optional>

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// The gates that a cell library has to build: with terms cancelled, and with a cell in place of
/// the multiplexers that stand for each clock gate. Gives nothing if that changes nothing.
std::optional<LoweredCircuit> as_mapped(const LoweredCircuit& lowered);

}  // namespace gfsim::circuit
