#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explore/import/module.hpp"

namespace gfsim::explore {

/// What a front end has read: cells in any order, between numbered wires. The first three wires
/// are the constants and undefined_net.
struct Cells {
    using Wire = std::uint32_t;

    struct Gate {
        circuit::GateKind kind;
        Wire output;
        std::array<Wire, 3> inputs;
    };
    struct FlipFlop {
        /// With wires for nets.
        Module::FlipFlop pins;
        Wire output;
        /// Low if the format has no clocks.
        Wire clock = circuit::low_net;
        /// The wire that acts without the clock, or low.
        Wire at_once = circuit::low_net;
    };

    Wire new_wire() { return wire_count++; }
    Wire add(circuit::GateKind kind, Wire a, Wire b = 0, Wire c = 0);

    Wire wire_count = circuit::first_input_net;
    /// With wires for nets.
    std::vector<Module::Port> ports;
    std::vector<Gate> gates;
    std::vector<FlipFlop> flip_flops;
    /// "mult.v:12: 'sum[3]'", or as much of it as is known.
    std::function<std::string(Wire)> describe;
};

/// Throws BadInput for a wire with two drivers, a combinational loop, or clocks that are not one
/// input.
Module module_of(const Cells& cells);

}  // namespace gfsim::explore
