#pragma once

#include "circuit/verilog/verilog.hpp"

namespace gfsim::circuit::verilog {

/// print_test_bench() for a stream, whose bench follows the handshakes as a user's logic would.
std::string stream_bench(const Block& top, const Protocol::Stream& stream, const std::string& name,
                         const std::vector<TestCase>& cases);

}  // namespace gfsim::circuit::verilog
