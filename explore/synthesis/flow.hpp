#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "explore/synthesis/power/netlist_energy.hpp"

// The open synthesis flows that the estimates are held against. They throw std::runtime_error if
// a tool gives no result that can be trusted.

namespace gfsim::explore {

struct FlowOptions {
    /// For each tool, by the wall clock.
    double limit_seconds = 3600;
    /// If not empty, where the scripts, the netlist and the logs are copied to.
    std::filesystem::path kept_folder;
};

/// Throws BadInput if the flow for an FPGA, or for cells, could not leave its files there.
void require_keepable(const FlowOptions& options, bool is_fpga);

struct CellResult {
    double area_um2;
    /// With a flip-flop on every port, which the area leaves out.
    double cpd_ns;
    /// With a workload.
    NetlistEnergy energy;
};

/// Maps with Yosys and times with OpenSTA. With a workload, it simulates the netlist too.
CellResult synthesize_cells(const circuit::Circuit& circuit, const CellLibrary& library,
                            const FlowOptions& options, const circuit::Workload* workload);

struct LutResult {
    std::int64_t luts;
    int levels;
};

/// Maps with Yosys's synth_xilinx. Throws BadInput unless the tables have 4 or 6 inputs.
LutResult synthesize_luts(const circuit::Block& top, int lut_inputs, const FlowOptions& options);

}  // namespace gfsim::explore
