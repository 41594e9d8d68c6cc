// From what an architecture builds to the block that its parameters ask for.
#pragma once

#include "arch/architecture.hpp"
#include "circuit/circuit.hpp"

namespace gfsim::arch {

/// Builds it to be used alone, and runs the passes that its parameters select.
circuit::Block assemble_alone(const Architecture& architecture, const Params& params);

/// The same, for an owner that runs one operation at a time and may abandon it: what comes with
/// `done` belongs to the last `start`, except in the clock that follows a restart.
circuit::Block assemble_unit(const Architecture& architecture, const Params& params);

/// For an owner that counts its clocks. Throws Infeasible unless all operands are shown to have it.
int latency_to_schedule(const circuit::Circuit& unit);

/// A unit for an owner that counts clocks, and may have several operations in flight.
struct TimedUnit {
    /// It holds its own inputs, and may lack `done`.
    circuit::BlockPtr block;
    /// From the clock that offers the inputs to the one in which the outputs are valid.
    int latency_clocks;
    int interval_clocks;
};

/// Bit-parallel logic gets no output register, and its last stage leaves room for so many levels of
/// the owner's. Throws Infeasible if the latency is not fixed.
TimedUnit assemble_timed_unit(const Architecture& architecture, const Params& params,
                              int levels_after);

}  // namespace gfsim::arch
