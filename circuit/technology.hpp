#pragma once

#include <string>

namespace gfsim::circuit {

/// One figure for each kind of gate.
struct PerGateKind {
    double and2 = 0;
    double xor2 = 0;
    double or2 = 0;
    double inverter = 0;
    double mux2 = 0;
};

/// What a cell library makes of gates.
struct Technology {
    std::string name;
    PerGateKind area_um2;
    double flip_flop_area_um2 = 0;
    /// The unit of area_ge.
    double nand2_area_um2 = 1;
    /// Of a gate that drives one other.
    PerGateKind delay_ns;
    /// Added for each doubling of a net's fan-out, as a buffer tree would.
    double fan_out_delay_ns = 0;
    /// Clock-to-output and set-up time together.
    double register_overhead_ns = 0;
};

}  // namespace gfsim::circuit
