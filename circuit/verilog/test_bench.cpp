#include <fmt/core.h>

#include "base/text.hpp"
#include "circuit/verilog.hpp"
#include "circuit/verilog/names.hpp"

namespace gfsim::circuit {
namespace {

// The ports' signals have a prefix, so that none clashes with the bench's own.
constexpr const char* bench =
    R"(// Prints PASS, or stops at the first wrong output or latency.
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
module {name}_tb;
  reg clk = 0;
  reg rst = 1;
  integer cycles;
{declarations}
  {name} dut (
    {connections}
  );

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
    end
  endtask

  // After the load edge the inputs change, which the design must not notice.
  task load;
    begin
      port_start = 1;
      tick;
      port_start = 0;
{scramble}      #1;
    end
  endtask

  task finish_after(input integer latency);
    begin
      for (cycles = 0; cycles < latency && port_done === 1'b0; cycles = cycles + 1) tick;
      if (cycles != latency || port_done !== 1'b1)
        $fatal(1, "FAIL: done is %b after %0d of %0d cycles", port_done, cycles, latency);
    end
  endtask

  initial begin
    tick;
    rst = 0;
{steps}
    $display("PASS: {count} operations");
    $finish;
  end
endmodule
/* verilator lint_restore */
)";

std::string set_inputs(const TestCase& test) {
    std::string text;
    for (const auto& [port, value] : test.inputs) {
        text += fmt::format("    port_{} = {};\n", port, verilog::literal(value));
    }
    return text;
}

std::string interrupted(const TestCase& test) {
    return fmt::format(
        "\n    // An operation that a reset cuts short.\n{}    load;\n"
        "    repeat ({}) tick;\n    rst = 1;\n    tick;\n    rst = 0;\n",
        set_inputs(test), test.latency_cycles / 2);
}

std::string checked(const TestCase& test) {
    std::string text = fmt::format("\n{}    load;\n    finish_after({});\n", set_inputs(test),
                                   test.latency_cycles);
    for (const auto& [port, value] : test.outputs) {
        text += fmt::format(
            "    if (port_{0} !== {1})\n      $fatal(1, \"FAIL: {0} is %h\", port_{0});\n", port,
            verilog::literal(value));
    }
    return text;
}

}  // namespace

std::string print_test_bench(const Block& top, const std::string& name,
                             const std::vector<TestCase>& cases) {
    require_module_name(name);
    std::string declarations;
    std::string scramble;
    std::vector<std::string> connections{".clk(clk)", ".rst(rst)"};
    for (const bool is_input : {true, false}) {
        for (const Block::Port& port : is_input ? top.inputs : top.outputs) {
            declarations += fmt::format("  {} {}port_{}{};\n", is_input ? "reg" : "wire",
                                        verilog::range(top.width(port.node)), port.name,
                                        is_input ? " = 0" : "");
            connections.push_back(
                fmt::format(".{}(port_{})", verilog::port_name(port.name), port.name));
            if (is_input && port.name != "start") {
                scramble += fmt::format("      port_{0} = ~port_{0};\n", port.name);
            }
        }
    }
    std::string steps = cases.empty() ? "" : interrupted(cases.back());
    for (const TestCase& test : cases) steps += checked(test);
    return fmt::format(
        fmt::runtime(bench), fmt::arg("name", name), fmt::arg("declarations", declarations),
        fmt::arg("connections", join(connections, ",\n    ")), fmt::arg("scramble", scramble),
        fmt::arg("steps", steps), fmt::arg("count", cases.size()));
}

}  // namespace gfsim::circuit
