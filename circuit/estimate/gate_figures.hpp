#pragma once

#include <array>

#include "circuit/estimate/cell_technology.hpp"
#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit {

/// By GateKind.
constexpr std::array gate_figures{&PerGateKind::and2, &PerGateKind::xor2, &PerGateKind::or2,
                                  &PerGateKind::inverter, &PerGateKind::mux2};

constexpr double figure_for(GateKind kind, const PerGateKind& figures) {
    return figures.*gate_figures[static_cast<std::size_t>(kind)];
}

constexpr double figure_for(GateKind kind, const InnerShare& share) {
    return kind == GateKind::mux2 ? share.mux : share.logic;
}

}  // namespace gfsim::circuit
