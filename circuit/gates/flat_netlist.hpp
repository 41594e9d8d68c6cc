#pragma once

#include <vector>

#include "circuit/gates/lowered_circuit.hpp"

namespace gfsim::circuit {

/// The gates of all instances in one netlist. Its nets are the top's inputs, numbered as in the
/// top's Pins, then every bit of Circuit::registers() in order, then the gates.
struct FlatNetlist {
    enum class Extent : std::uint8_t {
        whole,
        boundaries,  ///< only each Variant's boundary gates, and no flip_flop_inputs
    };

    explicit FlatNetlist(const LoweredCircuit& lowered, Extent extent = Extent::whole);

    std::size_t net_count() const { return first_gate + gates.size(); }
    /// By net: the inputs of gates and flip-flops, and the outputs, that it drives.
    std::vector<std::uint32_t> count_loads() const;

    /// Where each of the top's inputs starts, and each register; both end with their own end.
    std::vector<Net> inputs;
    std::vector<Net> registers;
    Net first_flip_flop = 0;
    Net first_gate = 0;
    /// Each comes after those that drive it.
    std::vector<Gate> gates;
    /// The instance of each gate.
    std::vector<int> gate_instances;
    /// unused_net for a flip-flop that is dropped.
    std::vector<Net> flip_flop_inputs;
    /// Those that have been set apart as cells.
    struct ClockGate {
        Net enable;
        int flip_flops;
    };
    std::vector<ClockGate> clock_gates;
    /// By port of the top, and bit.
    std::vector<std::vector<Net>> outputs;
    /// By instance, what each net of its Variant has become.
    std::vector<std::vector<Net>> nets;
};

}  // namespace gfsim::circuit
