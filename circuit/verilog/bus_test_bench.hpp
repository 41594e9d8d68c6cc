#pragma once

#include "circuit/verilog/verilog.hpp"

namespace gfsim::circuit::verilog {

/// print_test_bench() for a block on a bus.
std::string bus_test_bench(const Block& top, const std::string& name,
                           const std::vector<TestCase>& cases);

}  // namespace gfsim::circuit::verilog
