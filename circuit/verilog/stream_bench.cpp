#include "circuit/verilog/stream_bench.hpp"

#include <fmt/core.h>

#include "circuit/driver.hpp"
#include "circuit/verilog/names.hpp"

namespace gfsim::circuit::verilog {
namespace {

constexpr const char* stream_bench_text =
    R"(// Prints PASS, or stops at the first wrong result or latency.
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
module {name}_tb;
  reg clk = 0;
  reg rst = 1;
  integer waited = 0;
  reg {key_range}key = 0;
  reg {block_range}block = 0;
  wire {result_range}result;
  reg key_valid = 0, block_valid = 0, block_last = 0, result_ready = 0;
  wire key_ready, block_ready, result_valid;

  {name} dut (
    .clk(clk), .rst(rst),
    .{key}_tdata(key), .{key}_tvalid(key_valid), .{key}_tready(key_ready),
    .{block}_tdata(block), .{block}_tvalid(block_valid), .{block}_tready(block_ready),
    .{block}_tlast(block_last),
    .{result}_tdata(result), .{result}_tvalid(result_valid), .{result}_tready(result_ready)
  );

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
      waited = waited + 1;
      if (waited > 100000) $fatal(1, "FAIL: the core does not answer");
    end
  endtask

  task reset;
    begin
      rst = 1;
      tick;
      rst = 0;
    end
  endtask

  // Once a value is taken, its port changes, which the design must not notice.
  task send_key(input {key_range}value);
    begin
      key = value;
      key_valid = 1;
      while (key_ready !== 1) tick;
      tick;
      key = ~key;
      key_valid = 0;
      waited = 0;
    end
  endtask

  task send_block(input {block_range}value, input is_last);
    begin
      block = value;
      block_last = is_last;
      block_valid = 1;
      while (block_ready !== 1) tick;
      tick;
      block = ~block;
      block_valid = 0;
      waited = 0;
    end
  endtask

  // The result is kept waiting for a clock.
  task receive(input {result_range}value, input integer latency);
    begin
      while (result_valid === 0) tick;
      if (waited != latency) $fatal(1, "FAIL: the result is valid after %0d cycles", waited);
      tick;
      if (result_valid !== 1 || result !== value) $fatal(1, "FAIL: result is %h", result);
      result_ready = 1;
      tick;
      result_ready = 0;
    end
  endtask

  initial begin
    reset;
{steps}
    $display("PASS: {count} operations");
    $finish;
  end
endmodule
/* verilator lint_restore */
)";

std::string sending(const Ports& ports, const TestCase& test) {
    std::string text = "\n";
    for (const Offer& offer : offers_for(ports, test.inputs)) {
        if (offer.key) text += fmt::format("    send_key({});\n", literal(*offer.key));
        if (offer.block)
            text +=
                fmt::format("    send_block({}, {:d});\n", literal(*offer.block), offer.is_last);
    }
    return text;
}

}  // namespace

std::string stream_bench(const Block& top, const Protocol::Stream& stream, const std::string& name,
                         const std::vector<TestCase>& cases) {
    const Ports ports(top);
    std::string steps;
    if (!cases.empty())
        steps =
            sending(ports, cases.back()) + "    // A reset cuts that message short.\n    reset;\n";
    for (const TestCase& test : cases) {
        steps += sending(ports, test) + fmt::format("    receive({}, {});\n",
                                                    literal(test.outputs.at(stream.result.value)),
                                                    test.latency_cycles);
    }
    return fmt::format(fmt::runtime(stream_bench_text), fmt::arg("name", name),
                       fmt::arg("key", stream.key.prefix), fmt::arg("block", stream.message.prefix),
                       fmt::arg("result", stream.result.prefix),
                       fmt::arg("key_range", range(ports.stream.key.width)),
                       fmt::arg("block_range", range(ports.stream.block.width)),
                       fmt::arg("result_range", range(ports.results.front().width)),
                       fmt::arg("steps", steps), fmt::arg("count", cases.size()));
}

}  // namespace gfsim::circuit::verilog
