#pragma once

#include <vector>

#include "circuit/estimate/cell_technology.hpp"
#include "circuit/estimate/workload.hpp"
#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// Changes of level in one operation.
struct Toggles {
    /// Of the outputs of each kind of cell, and of their data inputs.
    PerCell outputs;
    PerCell inputs;

    /// On nets with buffers, each weighted by the net's load in XOR inputs.
    double buffered_inputs = 0;
};

/// What one operation does, as a sample of 64 clocks has it.
struct Activity {
    /// Those that a circuit without delays would have, and the rest.
    Toggles settled;
    Toggles glitches;
    /// Summed over the flip-flops that they reach, and over the clock gates that let them through.
    double clock_pulses = 0;
    double gated_pulses = 0;
};

struct Switching {
    /// Independent of each other.
    std::vector<Activity> samples;
    PerCell cells;
    double clock_gates = 0;
    double interval_cycles = 0;
};

/// Of one operation.
struct Energy {
    double clock_pj = 0;
    double logic_pj = 0;
    double glitch_pj = 0;
    double leakage_pj = 0;
    /// Of the total, from the choice of operands and clocks.
    double standard_error_pj = 0;

    double total_pj() const { return clock_pj + logic_pj + glitch_pj + leakage_pj; }
};

/// Simulates a seeded sample of the workload's clocks, with the technology's delays. It grows until
/// the standard error at these figures is 0.5%, or it has taken a fixed amount of work. Throws
/// CircuitError if `done` never rises.
Switching measure_switching(const LoweredCircuit& lowered, const CellTechnology& technology,
                            const EnergyFigures& figures, const Workload& workload);

Energy energy_of(const Switching& switching, const EnergyFigures& figures, double clock_period_ns);

}  // namespace gfsim::circuit
