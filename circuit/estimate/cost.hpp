#pragma once

#include <optional>
#include <string>
#include <vector>

#include "circuit/circuit.hpp"
#include "circuit/estimate/cell_technology.hpp"
#include "circuit/gates/gate_counts.hpp"

namespace gfsim::circuit {

class LoweredCircuit;

/// One section of one block, over all of its instances. Together they make up the whole design.
struct BlockCost {
    /// "block.section"; or "buffers", "sizing" and "clock_gates", which have an area and no gates.
    std::string name;
    Role role;
    int instances = 0;
    GateCounts gates;
    double area_um2 = 0;
};

/// One net along the critical path.
struct PathStep {
    /// Dotted. A gate inside an operation has the name of the signal that it helps to compute.
    std::string signal;
    /// "input", "register", "and", "xor", "or", "not" or "mux"
    std::string kind;
    int fan_out;
    /// From the clock edge, without the register overhead.
    double arrival_ns;
};

/// Gate counts are of the circuit as described, less constant and unused gates. Area and delay are
/// of what remains once identical gates within a block are merged.
struct Cost {
    GateCounts gates;
    GateCounts core_gates;
    /// The path with the most core AND and XOR gates; among those, with the most XOR gates.
    int core_and_levels = 0;
    int core_xor_levels = 0;
    double area_um2 = 0;
    double area_ge = 0;
    double cpd_ns = 0;
    /// Of core logic between an input and a flip-flop, plus that before an output.
    double io_delay_ns = 0;
    std::vector<BlockCost> blocks;
    std::vector<PathStep> critical_path;

    double time_ns(double latency_cycles) const { return latency_cycles * cpd_ns + io_delay_ns; }
};

/// The counts and levels alone.
Cost count_gates(const LoweredCircuit& lowered);
Cost measure_cost(const LoweredCircuit& lowered, const CellTechnology& technology);

}  // namespace gfsim::circuit
