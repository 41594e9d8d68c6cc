#pragma once

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// Whether no path, through any gates and registers, leads from an operand to the port that ends an
/// operation, or to a tready. The latency then depends on no operand, past or present. The method
/// is sound, and blind to paths that are never taken or that take equally long.
bool end_is_independent_of_operands(const LoweredCircuit& lowered);

/// Whether every operation is shown to end just so many edges after its load.
bool always_takes(const Circuit& circuit, int latency_cycles);

}  // namespace gfsim::circuit
