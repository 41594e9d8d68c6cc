#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "circuit/block.hpp"
#include "explore/synthesis/cell_library.hpp"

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
};

/// Maps with Yosys and times with OpenSTA.
CellResult synthesize_cells(const circuit::Block& top, const CellLibrary& library,
                            const FlowOptions& options);

struct LutResult {
    std::int64_t luts;
    int levels;
};

/// Maps with Yosys's synth_xilinx. Throws BadInput unless the tables have 4 or 6 inputs.
LutResult synthesize_luts(const circuit::Block& top, int lut_inputs, const FlowOptions& options);

}  // namespace gfsim::explore
