#pragma once

#include "circuit/estimate/workload.hpp"
#include "explore/synthesis/power/mapped_netlist.hpp"

namespace gfsim::explore {

/// Of one operation.
struct NetlistEnergy {
    double switched_pj = 0;
    double leakage_nw = 0;

    double total_pj(double interval_ns) const {
        return switched_pj + 1e-6 * leakage_nw * interval_ns;
    }
};

/// Simulates every clock of some whole operations on the netlist of that circuit, and prices each
/// change by the library's tables. Throws std::runtime_error if its results are not the circuit's.
NetlistEnergy netlist_energy(const MappedNetlist& netlist, const CellLibrary& library,
                             const circuit::Circuit& circuit, const circuit::Workload& workload);

}  // namespace gfsim::explore
