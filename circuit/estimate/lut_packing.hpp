#pragma once

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

constexpr int min_lut_inputs = 3;
constexpr int max_lut_inputs = 6;

struct LutCount {
    std::int64_t luts = 0;
    /// On the path that has the most.
    int levels = 0;
    /// Those with core logic between an input and a flip-flop, plus those before an output.
    int io_levels = 0;
};

/// Covers the gates with look-up tables, across the blocks' boundaries: the fewest levels first,
/// and then as few tables as that allows. Updates that hold or clear a register become the
/// enable and reset pins of its flip-flops.
LutCount pack_luts(const LoweredCircuit& lowered, int lut_inputs);

}  // namespace gfsim::circuit
