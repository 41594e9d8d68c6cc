#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// Throws BadInput unless `name` can name a Verilog module.
void require_module_name(const std::string& name);

/// How sliding forms, the networks of normal-basis multipliers, are printed.
enum class SlidingStyle : std::uint8_t {
    /// One wire for each gate, in the very trees that were costed.
    gates,
    /// One vector for the same gate of all slices. The gates are as many and the trees as deep,
    /// and it is far shorter and faster to simulate.
    vectors,
};

/// One module for each distinct block. The top one is `name`, and the others begin with it.
std::string print_verilog(const Block& top, const std::string& name,
                          SlidingStyle style = SlidingStyle::gates);

/// The module that stands for a clock gate in the file of `name`: clk, enable and gated_clk.
std::string clock_gate_module(const std::string& name);

/// One operation that a test bench runs. Values are keyed by port.
struct TestCase {
    std::map<std::string, Bits> inputs;
    std::map<std::string, Bits> outputs;
    std::int64_t latency_cycles;
};

/// The module NAME_tb, which runs the cases as closely as the protocol allows, after a reset in
/// mid-operation. It prints PASS, or stops with $fatal if an output is wrong or `done` is early or
/// late.
std::string print_test_bench(const Block& top, const std::string& name,
                             const std::vector<TestCase>& cases);

}  // namespace gfsim::circuit
