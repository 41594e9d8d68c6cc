#pragma once

#include <optional>

namespace gfsim::circuit {

/// One figure for each kind of gate.
struct PerGateKind {
    double and2 = 0;
    double xor2 = 0;
    double or2 = 0;
    double inverter = 0;
    double mux2 = 0;
};

/// What remains of a gate's figure when its only load is an AND, OR, inverter or multiplexer. The
/// two then share a compound cell, or alternate in polarity. An XOR never does.
struct InnerShare {
    /// AND, OR and inverter.
    double logic = 1;
    double mux = 1;
};

struct PerCell {
    PerGateKind gate;
    double flip_flop = 0;
};

/// How cells load each other. By default all inputs are alike, and any two need a buffer tree.
struct LoadFigures {
    PerCell input_pf{{1, 1, 1, 1, 1}, 1};
    /// The most that a cell drives without buffers.
    PerCell limit_pf;
    PerCell delay_ns_per_pf;
};

struct EnergyFigures {
    /// Inside a cell whose output changes.
    PerCell output_toggle_pj;
    /// For each data input that changes, with its wire.
    PerCell input_toggle_pj;
    /// For each flip-flop and clock.
    double clock_pin_pj = 0;
    PerCell leakage_nw;
    /// Of buffers, for each XOR input's worth of load on a net that has them and changes.
    double buffered_input_pj = 0;
    /// Of a clock gate: in every clock, and more for a pulse that it lets through.
    double clock_gate_pin_pj = 0;
    double gated_pulse_pj = 0;
    double clock_gate_leakage_nw = 0;
};

/// What a cell library makes of gates.
struct CellTechnology {
    PerGateKind area_um2;
    double flip_flop_area_um2 = 0;
    /// The unit of area_ge.
    double nand2_area_um2 = 1;
    /// Without what the load adds.
    PerGateKind delay_ns;
    /// Added for each doubling of the load on a buffer tree.
    double fan_out_delay_ns = 0;
    /// Clock-to-output and set-up time together.
    double register_overhead_ns = 0;
    /// Of buffers, for each XOR input's worth of load on a net that needs them.
    double buffer_area_um2 = 0;
    /// What a critical XOR grows by, for each XOR input's worth of load after the first.
    double sizing_area_um2 = 0;
    /// 0 if the library has none.
    double clock_gate_area_um2 = 0;
    LoadFigures load;
    InnerShare inner_area;
    InnerShare inner_delay;
    std::optional<EnergyFigures> energy;
};

}  // namespace gfsim::circuit
