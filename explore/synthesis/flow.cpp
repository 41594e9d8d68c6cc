#include "explore/synthesis/flow.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/verilog.hpp"
#include "circuit/verilog/names.hpp"
#include "explore/synthesis/abc_failure.hpp"
#include "explore/synthesis/tool.hpp"

namespace gfsim::explore {
namespace {

// The default ABC script inserts no buffers and rebuilds XOR trees. This one keeps the structure,
// maps it for area, and then buffers and sizes it for speed. It is given inline, because Yosys
// would pass the path of a file on without quotes.
constexpr std::string_view cell_script = R"(read_verilog design.v registered.v
hierarchy -top registered
proc
flatten
techmap
opt_clean
dfflibmap -liberty cells.lib
abc -liberty cells.lib -constr abc.constr -script +strash;&get,-n;&nf,-R,1000;&put;topo;buffer,-p,-N,10;upsize;dnsize
splitnets
opt_clean -purge
stat -liberty cells.lib
write_verilog -noattr -noexpr netlist.v
)";

constexpr std::string_view timing_script = R"(read_liberty cells.lib
read_verilog netlist.v
link_design registered
create_clock -name clk -period 0 [get_ports clk]
report_checks -path_delay max -digits 3 -fields {capacitance slew}
puts "least period: [expr {-[worst_slack -max]}]"
)";

// Everything becomes plain tables and flip-flops. The longest path is that through tables alone.
constexpr std::string_view lut_script = R"(read_verilog design.v
synth_xilinx -family {} -top unit -flatten -noiopad -noclkbuf -nowidelut -nocarry -nosrl
select -count t:LUT*
ltp t:LUT* w:*
)";

struct Wrapper {
    std::string verilog;
    int flip_flops;
};

/// The design, with a flip-flop on each bit of every port but the clock.
Wrapper registered(const circuit::Block& top) {
    std::string connections = ".clk(clk), .rst(held[0])";
    const auto connect = [&](const auto& ports, std::string_view bus, int bit) {
        for (const circuit::Block::Port& port : ports) {
            connections +=
                fmt::format(",\n    .{}({}[{} +: {}])", circuit::verilog::port_name(port.name), bus,
                            bit, top.width(port.node));
            bit += top.width(port.node);
        }
        return bit;
    };
    const int inputs = connect(top.inputs, "held", 1);
    const int outputs = connect(top.outputs, "results", 0);
    return {
        fmt::format(R"(module registered (input clk, input [{0}:0] ins, output reg [{1}:0] outs);
  (* keep *) reg [{0}:0] held;
  wire [{1}:0] results;
  unit core ({2});
  always @(posedge clk) begin
    held <= ins;
    outs <= results;
  end
endmodule
)",
                    inputs - 1, outputs - 1, connections),
        inputs + outputs};
}

/// The number that `word` starts with.
double figure(const Tool& tool, std::string_view word, std::string_view meaning) {
    word = trim(word);
    double value = -1;
    std::from_chars(word.data(), word.data() + word.size(), value);
    constexpr double unconstrained = 1e20;
    if (value >= 0 && value < unconstrained) return value;
    throw std::runtime_error(fmt::format("{} reported no {}", tool.name, meaning));
}

std::string_view after_last(std::string_view log, std::string_view mark) {
    const std::size_t at = log.rfind(mark);
    return at == log.npos ? "" : log.substr(at + mark.size());
}

std::string_view line_before_last(std::string_view log, std::string_view mark) {
    const std::size_t at = log.rfind(mark);
    return at == log.npos ? "" : after_last(log.substr(0, at), "\n");
}

/// When Yosys fails it drops what it has not yet printed, so ABC's words are only in a log file.
std::string run_mapping(const Workspace& workspace, const FlowOptions& options) {
    workspace.write("map.log", "");
    try {
        return workspace.run(yosys, {"-l", "map.log", "-s", "map.ys"}, options.limit_seconds);
    } catch (const std::runtime_error& error) {
        if (std::string_view(error.what()).find("ABC") == std::string_view::npos) throw;
        throw std::runtime_error(abc_failure(workspace.read("map.log")).value_or(error.what()));
    }
}

}  // namespace

CellResult synthesize_cells(const circuit::Block& top, const CellLibrary& library,
                            const FlowOptions& options) {
    constexpr double ff_per_pf = 1000;
    const Wrapper wrapper = registered(top);
    const Workspace workspace(options.kept_folder);
    workspace.write("design.v", circuit::print_verilog(top, "unit"));
    workspace.write("registered.v", wrapper.verilog);
    workspace.write("cells.lib", library.synthesis_cells);
    workspace.write("abc.constr",
                    fmt::format("set_driving_cell {}\nset_load {:.3f}\n", library.driving_cell,
                                ff_per_pf * library.flip_flop.input_pf));
    workspace.write("map.ys", cell_script);
    workspace.write("time.tcl", timing_script);

    const std::string mapping = run_mapping(workspace, options);
    if (!after_last(mapping, "Area for cell type").empty()) {
        throw std::runtime_error("Yosys left logic that is not mapped to the library's cells");
    }
    const double area_um2 = figure(yosys, after_last(mapping, "registered':"), "area") -
                            wrapper.flip_flops * library.flip_flop.area_um2;
    if (area_um2 <= 0) throw std::runtime_error("Yosys mapped the design to no cells");
    const std::string timing = workspace.run(
        opensta, {"-no_init", "-no_splash", "-exit", "time.tcl"}, options.limit_seconds);
    const double period = figure(opensta, after_last(timing, "least period:"), "path");
    if (period == 0) throw std::runtime_error("OpenSTA found no delay on any path");
    return {area_um2, period * library.time_unit_ns};
}

LutResult synthesize_luts(const circuit::Block& top, int lut_inputs, const FlowOptions& options) {
    if (lut_inputs != 4 && lut_inputs != 6) {
        throw BadInput(fmt::format("synth_xilinx has tables of 4 or 6 inputs, not {}", lut_inputs));
    }
    const Workspace workspace(options.kept_folder);
    workspace.write("design.v", circuit::print_verilog(top, "unit"));
    workspace.write("map.ys", fmt::format(lut_script, lut_inputs == 4 ? "xc2v" : "xc7"));
    const std::string log = run_mapping(workspace, options);
    return {std::llround(figure(yosys, line_before_last(log, " objects."), "count of tables")),
            static_cast<int>(figure(yosys, after_last(log, "(length="), "path"))};
}

}  // namespace gfsim::explore
