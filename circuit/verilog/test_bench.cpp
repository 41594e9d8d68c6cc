#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "circuit/driver.hpp"
#include "circuit/verilog/bus_test_bench.hpp"
#include "circuit/verilog/names.hpp"
#include "circuit/verilog/stream_bench.hpp"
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
  integer cycles = 0;
  reg is_checked = 0;
  reg is_due = 0;
{declarations}
  {name} dut (
    {connections}
  );

  // is_due says whether an operation must end in this clock.
  task check_end;
    if (is_checked && {ends} !== is_due)
      $fatal(1, "FAIL: done is %b after %0d cycles", {ends}, cycles);
  endtask

  task tick;
    begin
      check_end;
      #1 clk = 1;
      #1 clk = 0;
      is_due = 0;
      cycles = cycles + 1;
    end
  endtask

  // After the load edge the inputs change, which the design must not notice.
  task scramble;
    begin
{scramble}      #1;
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
    const auto idle = [&](std::int64_t edges) {
        if (edges > 0) script.add(fmt::format("repeat ({}) tick;", edges));
    };
    driver.reset();
    if (!cases.empty()) {
        load(cases.back());
        idle(cases.back().latency_cycles / 2);
        script.add("// A reset cuts that operation short.");
        driver.reset();
    }
    script.add("is_checked = 1;");

    // Each operation is loaded as early as the protocol allows. An edge's load comes before the end
    // that follows that edge.
    std::set<std::tuple<std::int64_t, bool, std::size_t>> events;
    std::int64_t edge = 1;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        events.insert({{edge, false, i}, {edge + cases[i].latency_cycles, true, i}});
        edge += top.protocol.edges_to_next_load(cases[i].latency_cycles);
    }
    edge = 0;
    for (const auto& [at, is_end, i] : events) {
        idle(at - std::exchange(edge, at) - (is_end ? 0 : 1));
        if (!is_end) {
            load(cases[i]);
            continue;
        }
        script.add("is_due = 1;");
        script.add("check_end;");
        for (const auto& [port, value] : cases[i].outputs) {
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
    if (top.protocol.bus) return verilog::bus_test_bench(top, name, cases);
    if (top.protocol.stream) return verilog::stream_bench(top, *top.protocol.stream, name, cases);
    std::string declarations;
    std::string scramble;
    const Protocol& protocol = top.protocol;
    std::vector<std::string> connections;
    if (!protocol.is_bare()) connections = {".clk(clk)", ".rst(rst)"};
    for (const bool is_input : {true, false}) {
        for (const Block::Port& port : is_input ? top.inputs : top.outputs) {
            declarations += fmt::format("  {} {}port_{}{};\n", is_input ? "reg" : "wire",
                                        verilog::range(top.width(port.node)), port.name,
                                        is_input ? " = 0" : "");
            connections.push_back(
                fmt::format(".{}(port_{})", verilog::port_name(port.name), port.name));
            if (is_input && port.name != protocol.load &&
                std::ranges::count(protocol.held, port.name) == 0) {
                scramble += fmt::format("      port_{0} = ~port_{0};\n", port.name);
            }
        }
    }

    return fmt::format(fmt::runtime(bench), fmt::arg("name", name),
                       fmt::arg("declarations", declarations),
                       fmt::arg("connections", boost::join(connections, ",\n    ")),
                       fmt::arg("scramble", scramble), fmt::arg("steps", steps(top, cases)),
                       fmt::arg("ends", protocol.end.empty() ? "is_due" : "port_" + protocol.end),
                       fmt::arg("count", cases.size()));
}

}  // namespace gfsim::circuit
