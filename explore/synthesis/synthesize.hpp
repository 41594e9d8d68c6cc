#pragma once

#include <array>
#include <string>
#include <vector>

#include "explore/point/job.hpp"
#include "explore/point/record.hpp"
#include "explore/synthesis/flow.hpp"

namespace gfsim::explore {

/// Each estimate, and the field that holds what synthesis made of it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> synthesized_fields{{
    {"area_um2", "synth_area_um2"},
    {"cpd_ns", "synth_cpd_ns"},
    {"luts", "synth_luts"},
    {"lut_levels", "synth_lut_levels"},
}};

/// The job's record, with the results of synthesis added. The library is null for an FPGA.
Record with_synthesis(Record record, const Job& job, const CellLibrary* library,
                      const FlowOptions& options);

}  // namespace gfsim::explore
