#include "circuit/verilog/bus_test_bench.hpp"

#include <fmt/core.h>

#include "circuit/bus/steps.hpp"
#include "circuit/verilog/names.hpp"

namespace gfsim::circuit::verilog {
namespace {

constexpr std::string_view bus_bench =
    R"(// An {standard} master. Prints PASS, or stops at the first wrong value, response or latency.
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
module {name}_tb;
  reg {clock} = 0;
  reg {reset} = 0;
{declarations}  reg {word}data;
  reg refused;
  reg [63:0] cycles;

  {name} dut (
    .{clock}({clock}),
    .{reset}({reset}){connections}
  );

  task tick;
    begin
      #1 {clock} = 1;
      #1 {clock} = 0;
    end
  endtask

  task reset;
    begin
      {reset} = 0;
      tick;
      {reset} = 1;
    end
  endtask

  task transfer(input is_write, input {address}address, input {word}value);
    begin
{transfer}
    end
  endtask

  task write(input {address}address, input {word}value, input is_forbidden);
    begin
      transfer(1, address, value);
      if (refused !== is_forbidden) $fatal(1, "FAIL: a write at %h has error %b", address, refused);
    end
  endtask

  task read(input {address}address, input {word}expected, input is_forbidden);
    begin
      transfer(0, address, 0);
      if (data !== expected || refused !== is_forbidden)
        $fatal(1, "FAIL: a read at %h gives %h with error %b", address, data, refused);
    end
  endtask

  task await_irq(input [63:0] due);
    for (cycles = 0; cycles <= due; cycles = cycles + 1) begin
      if (irq !== (cycles == due)) $fatal(1, "FAIL: irq is %b after %0d cycles", irq, cycles);
      if (cycles < due) tick;
    end
  endtask

  initial begin
{steps}
    $display("PASS: {count} operations");
    $finish;
  end
endmodule
/* verilator lint_restore */
)";

constexpr std::string_view axi_transfer = R"(      s_axi_awaddr = address;
      s_axi_araddr = address;
      s_axi_wdata = value;
      s_axi_wstrb = ~0;
      {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid} = {is_write, is_write, !is_write};
      {s_axi_bready, s_axi_rready} = 2'b11;
      tick;
      if ({s_axi_awready, s_axi_wready, s_axi_arready} !== {is_write, is_write, !is_write})
        $fatal(1, "FAIL: the request at %h is not taken", address);
      tick;
      {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid} = 0;
      if ({s_axi_bvalid, s_axi_rvalid} !== {is_write, !is_write})
        $fatal(1, "FAIL: the request at %h has no response", address);
      refused = (is_write ? s_axi_bresp : s_axi_rresp) != 0;
      data = s_axi_rdata;)";

constexpr std::string_view apb_transfer = R"(      paddr = address;
      pwdata = value;
      pstrb = is_write ? ~0 : 0;
      {psel, pwrite} = {1'b1, is_write};
      tick;
      penable = 1;
      #1 if (pready !== 1) $fatal(1, "FAIL: the request at %h is not taken", address);
      refused = pslverr;
      data = prdata;
      tick;
      {psel, penable} = 0;)";

std::string statement(const BusStep& step, int data_bits) {
    if (step.kind == BusStep::Kind::reset) return "reset;";
    if (step.kind == BusStep::Kind::await_irq) return fmt::format("await_irq(64'd{});", step.value);
    return fmt::format("{}({}, {}, {:d});", step.kind == BusStep::Kind::write ? "write" : "read",
                       literal(Bits(registers::address_bits, step.address)),
                       literal(Bits(data_bits, step.value)), step.is_refused);
}

}  // namespace

std::string bus_test_bench(const Block& top, const std::string& name,
                           const std::vector<TestCase>& cases) {
    const BusInterface& bus = *top.protocol.bus;
    std::string declarations;
    std::string connections;
    for (const bool is_input : {true, false}) {
        for (const Block::Port& port : is_input ? top.inputs : top.outputs) {
            declarations +=
                fmt::format("  {} {}{}{};\n", is_input ? "reg" : "wire",
                            range(top.width(port.node)), port.name, is_input ? " = 0" : "");
            connections += fmt::format(",\n    .{0}({0})", port.name);
        }
    }
    std::string steps;
    for (const BusStep& step : test_steps(bus, cases))
        steps += "    " + statement(step, bus.data_bits) + "\n";
    return fmt::format(bus_bench, fmt::arg("name", name), fmt::arg("standard", bus.name()),
                       fmt::arg("clock", bus.clock_port()), fmt::arg("reset", bus.reset_port()),
                       fmt::arg("declarations", declarations), fmt::arg("connections", connections),
                       fmt::arg("address", range(registers::address_bits)),
                       fmt::arg("word", range(bus.data_bits)),
                       fmt::arg("transfer", bus.is_axi() ? axi_transfer : apb_transfer),
                       fmt::arg("steps", steps), fmt::arg("count", cases.size()));
}

}  // namespace gfsim::circuit::verilog
