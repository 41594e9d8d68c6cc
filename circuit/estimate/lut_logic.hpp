#pragma once

#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// The gates that are left for an FPGA's look-up tables, numbered as in the flat netlist.
struct LutLogic {
    explicit LutLogic(const LoweredCircuit& lowered);

    /// By net: the roots, and the gates that lead to one, which read it.
    std::vector<std::uint32_t> count_loads() const;

    Net first_flip_flop;
    Net first_gate;
    /// Inverters, and the multiplexers that flip-flops take over, are bypassed: nothing reads them.
    /// Every support gate is marked as a mask.
    std::vector<Gate> gates;
    /// What flip-flops and outputs need.
    std::vector<Net> roots;
    /// What outputs alone need.
    std::vector<Net> outputs;
};

}  // namespace gfsim::circuit
