#pragma once

#include "circuit/cost.hpp"
#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// Covers the gates with look-up tables, across the blocks' boundaries: the fewest levels first,
/// and then as few tables as that allows. Multiplexers that hold or clear a register become the
/// enable and reset pins of its flip-flops.
LutCount pack_luts(const LoweredCircuit& lowered, int lut_inputs);

}  // namespace gfsim::circuit
