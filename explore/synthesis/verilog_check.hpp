#pragma once

#include <cstdint>

#include "arch/design.hpp"
#include "models/hardware.hpp"

namespace gfsim::explore {

/// Holds a design's exported Verilog against three other tools: Verilator must find nothing to warn
/// of, the test bench must pass under Icarus, and Yosys must find as many flip-flops as gfsim
/// counts. Throws CircuitError with what the tool said.
void check_verilog(const arch::Design& design, const models::Hardware& hardware,
                   std::uint64_t seed);

}  // namespace gfsim::explore
