#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "circuit/estimate/cell_technology.hpp"
#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// Operations that follow each other as closely as the block allows.
struct Workload {
    /// The operations before and after those that are measured need operands too.
    static constexpr int spare_operands = 3;

    /// By port. All but the last spare_operands are measured, each in a stream of its own, in which
    /// it follows those before it in the list and is followed by the next. The list is a ring.
    std::vector<std::map<std::string, Bits>> operands;
    /// So many fill the registers before one is measured.
    int warm_up = 1;
    /// After so many clocks, `done` is taken never to rise.
    std::int64_t max_latency_cycles = 0;
};

/// Sums over the measured operations, each from its load edge up to that of the next.
struct Switching {
    std::int64_t operations = 0;
    std::int64_t clocks = 0;
    /// By net: how often its settled value differs from that of the clock before.
    std::vector<std::uint64_t> toggles;
};

/// Throws CircuitError if `done` never rises.
Switching measure_switching(const Block& top, const FlatNetlist& flat, const Workload& workload);

/// Of one operation: the cells that switch, the pins that they drive, clock pins and leakage.
double energy_pj(const FlatNetlist& flat, const Switching& switching, const EnergyFigures& figures,
                 double clock_period_ns);

}  // namespace gfsim::circuit
