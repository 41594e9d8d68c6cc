#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include "circuit/driver.hpp"
#include "circuit/verilog/names.hpp"
#include "circuit/verilog/verilog.hpp"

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
  task scramble;
    begin
{scramble}      #1;
    end
  endtask

  task finish_after(input integer latency);
    begin
      for (cycles = 0; cycles < latency && port_{end} === 1'b0; cycles = cycles + 1) tick;
      if (cycles != latency || port_{end} !== 1'b1)
        $fatal(1, "FAIL: {end} is %b after %0d of %0d cycles", port_{end}, cycles, latency);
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

/// An engine that writes down what the driver does, for a simulator to do again.
class Script {
public:
    explicit Script(const Block& top) : top_(top) {}

    void add(const std::string& statement) { text += "    " + statement + "\n"; }

    void set_reset(bool high) { add(fmt::format("rst = {:d};", high)); }
    void set_level(int port, bool high) {
        add(fmt::format("port_{} = {:d};", top_.inputs[port].name, high));
    }
    void step() { add("tick;"); }
    /// The bench stops unless the output rises after just so many edges.
    std::int64_t step_until(int /*port*/, std::int64_t edges) {
        add(fmt::format("finish_after({});", edges));
        return edges;
    }
    static bool level(int /*port*/) { return true; }

    std::string text;

private:
    const Block& top_;
};

std::string steps(const Block& top, const std::vector<TestCase>& cases) {
    Script script(top);
    Driver driver(top, script);
    const auto load = [&](const TestCase& test) {
        script.text += "\n";
        for (const auto& [port, value] : test.inputs)
            script.add(fmt::format("port_{} = {};", port, verilog::literal(value)));
        driver.load();
        script.add("scramble;");
    };
    driver.reset();
    if (!cases.empty()) {
        load(cases.back());
        script.add(fmt::format("repeat ({}) tick;  // A reset cuts this operation short.",
                               cases.back().latency_cycles / 2));
        driver.reset();
    }
    for (const TestCase& test : cases) {
        load(test);
        driver.wait(test.latency_cycles);
        for (const auto& [port, value] : test.outputs) {
            script.add(fmt::format(
                "if (port_{0} !== {1})\n      $fatal(1, \"FAIL: {0} is %h\", port_{0});", port,
                verilog::literal(value)));
        }
    }
    return script.text;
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
            if (is_input && port.name != top.protocol.load) {
                scramble += fmt::format("      port_{0} = ~port_{0};\n", port.name);
            }
        }
    }

    return fmt::format(fmt::runtime(bench), fmt::arg("name", name),
                       fmt::arg("declarations", declarations),
                       fmt::arg("connections", boost::join(connections, ",\n    ")),
                       fmt::arg("scramble", scramble), fmt::arg("steps", steps(top, cases)),
                       fmt::arg("end", top.protocol.end), fmt::arg("count", cases.size()));
}

}  // namespace gfsim::circuit
