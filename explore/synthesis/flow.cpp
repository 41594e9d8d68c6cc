#include "explore/synthesis/flow.hpp"

#include <fmt/format.h>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/bus/interface.hpp"
#include "circuit/verilog/names.hpp"
#include "circuit/verilog/verilog.hpp"
#include "explore/synthesis/abc_failure.hpp"
#include "explore/synthesis/kept_folder.hpp"
#include "explore/synthesis/liberty/plain_copy.hpp"
#include "explore/synthesis/tool.hpp"

namespace gfsim::explore {
namespace {

// The default ABC script inserts no buffers and rebuilds XOR trees. This one keeps the structure,
// maps it for area, and then buffers and sizes it for speed. It is given inline, because Yosys
// would pass the path of a file on without quotes.
constexpr std::string_view cell_script = R"(read_verilog design.v registered.v
{gate}hierarchy -top registered
proc
flatten
techmap
opt_clean
dfflibmap -liberty cells.lib
abc -liberty cells.lib -constr abc.constr -script +strash;&get,-n;&nf,-R,1000;&put;topo;buffer,-p,-N,10;upsize;dnsize
splitnets
opt_clean -purge
stat -liberty cells.lib{gate_library}
write_verilog -noattr -noexpr netlist.v
)";

constexpr std::string_view timing_script = R"(read_verilog netlist.v
link_design registered
create_clock -name clk -period 0 [get_ports clk]
report_checks -path_delay max -digits 3 -fields {capacitance slew}
puts "least period: [expr {-[worst_slack -max]}]"
)";

constexpr std::string_view sdf_command =
    "write_sdf -digits 5 -no_timestamp -no_version delays.sdf\n";

// Everything becomes plain tables and flip-flops. The last steps of synth_xilinx are spelt out,
// since versions of Yosys map with different tools. An inverter is a table if it drives data, and
// free on a flip-flop's enable or reset. The longest path is that through tables alone.
constexpr std::string_view lut_script = R"(read_verilog design.v
synth_xilinx -family {family} -top unit -flatten -noiopad -noclkbuf -nowidelut -nocarry -nosrl -run :map_ffs
dfflegalize -cell $_SDFFE_PP?P_ 01
opt_expr -mux_undef -noclkinv
abc {tables} -script +strash;&get,-n;&fraig,-x;&put;scorr;dc2;dretime;strash;dch,-f;if;mfs2{packing}
clean
techmap -map +/xilinx/ff_map.v
techmap -map +/xilinx/lut_map.v -map +/xilinx/cells_map.v -D LUT_WIDTH={inputs}
xilinx_dffopt {width}
opt_lut_ins -tech xilinx
splitnets -ports
opt_clean -purge
stat
select -set data t:FD* %ci1:+[D] t:LUT* %ci1 o:*
select -set tables @data %ci1:+INV[O] t:INV t:LUT* %u %i
select -count @tables
ltp @tables w:*
)";

constexpr auto cell_files = std::to_array<std::string_view>(
    {"design.v", "registered.v", "cells.lib", "abc.constr", "map.ys", "map.log", "netlist.v",
     "time.tcl", "sta.log", "delays.sdf", "gate.v", "gate.lib"});
constexpr auto lut_files = std::to_array<std::string_view>({"design.v", "map.ys", "map.log"});

struct Wrapper {
    std::string verilog;
    int flip_flops;
};

/// The design, with a flip-flop on each bit of every port but the clock.
Wrapper registered(const circuit::Block& top) {
    std::vector<std::string> connections;
    if (const auto& bus = top.protocol.bus) {
        connections = {"." + bus->clock_port() + "(clk)",
                       "." + bus->reset_port() + "(~operands[0])"};
    } else if (!top.protocol.is_bare()) {
        connections = {".clk(clk)", ".rst(operands[0])"};
    }
    const auto connect = [&](const auto& ports, std::string_view bus, int bit) {
        for (const circuit::Block::Port& port : ports) {
            connections.push_back(fmt::format(".{}({}[{} +: {}])",
                                              circuit::verilog::port_name(port.name), bus, bit,
                                              top.width(port.node)));
            bit += top.width(port.node);
        }
        return bit;
    };
    const int inputs = connect(top.inputs, "operands", 1);
    const int outputs = connect(top.outputs, "results", 0);
    return {fmt::format(R"(module registered (input clk, input [{0}:0] ins, output [{1}:0] outs);
  (* keep *) reg [{0}:0] held;
  reg [{1}:0] caught;
  wire [{0}:0] operands = held;
  wire [{1}:0] results;
  assign outs = caught;
  unit core ({2});
  always @(posedge clk) begin
    held <= ins;
    caught <= results;
  end
endmodule
)",
                        inputs - 1, outputs - 1, fmt::join(connections, ",\n    ")),
            inputs + outputs};
}

/// In place of the module that stands for a clock gate: the library's cell.
std::string clock_gate_verilog(const CellLibrary& library) {
    for (const liberty::Cell& cell : library.cells) {
        if (!library.clock_gate || !cell.clock_gate || cell.name != library.clock_gate->name)
            continue;
        std::string pins;
        for (int i = 0; i < std::ssize(cell.inputs); ++i) {
            const char* net = i == cell.clock_gate->clock    ? "clk"
                              : i == cell.clock_gate->enable ? "enable"
                                                             : "1'b0";
            pins += fmt::format(".{}({}), ", liberty::plain_name(cell.inputs[i].name), net);
        }
        return fmt::format(
            "module {} (input clk, input enable, output gated_clk);\n  {} gate "
            "({}.{}(gated_clk));\nendmodule\n",
            circuit::clock_gate_module("unit"), liberty::plain_name(cell.name), pins,
            liberty::plain_name(cell.output.name));
    }
    throw BadInput(
        "clock_gating=true needs a clock_gating_integrated_cell for rising edges, and the library "
        "has none");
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
    try {
        return workspace.run(yosys, {"-l", "map.log", "-s", "map.ys"}, options.limit_seconds);
    } catch (const std::runtime_error& error) {
        if (!boost::contains(error.what(), "ABC") || !workspace.has("map.log")) throw;
        throw std::runtime_error(abc_failure(workspace.read("map.log")).value_or(error.what()));
    }
}

/// Runs a flow in a folder of its own. What it leaves is kept even if it fails.
template <typename Flow>
auto in_workspace(const KeptFolder& kept, const Flow& flow) {
    const Workspace workspace;
    decltype(flow(workspace)) result{};
    try {
        result = flow(workspace);
    } catch (const std::runtime_error&) {
        kept.copy_from(workspace);
        throw;
    }
    kept.copy_from(workspace);
    return result;
}

CellResult map_to_cells(const Workspace& workspace, const circuit::Circuit& circuit,
                        const CellLibrary& library, const FlowOptions& options,
                        const circuit::Workload* workload) {
    const circuit::Block& top = circuit.top();
    constexpr double ff_per_pf = 1000;
    const Wrapper wrapper = registered(top);
    workspace.write("design.v", circuit::print_verilog(top, "unit"));
    workspace.write("registered.v", wrapper.verilog);
    workspace.write("cells.lib", library.synthesis_cells);
    workspace.write("abc.constr", fmt::format("set_driving_cell {}\nset_load {:.3f}\n",
                                              liberty::plain_name(library.driving_cell),
                                              ff_per_pf * library.flip_flop.input_pf));
    const bool is_gated = circuit::has_clock_gates(top);
    if (is_gated) {
        workspace.write("gate.v", clock_gate_verilog(library));
        workspace.write("gate.lib", library.synthesis_clock_gate);
    }
    workspace.write(
        "map.ys",
        fmt::format(
            cell_script,
            fmt::arg("gate", is_gated
                                 ? "read_liberty -lib gate.lib\nread_verilog -overwrite gate.v\n"
                                 : ""),
            fmt::arg("gate_library", is_gated ? " -liberty gate.lib" : "")));
    workspace.write("time.tcl", fmt::format("read_liberty cells.lib\n{}{}{}",
                                            is_gated ? "read_liberty gate.lib\n" : "",
                                            timing_script, workload != nullptr ? sdf_command : ""));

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
    if (workload == nullptr) return {area_um2, period};

    // Only the netlist as it was written has the names that OpenSTA saw.
    workspace.run(yosys, {"-q", "-p", "read_verilog netlist.v; write_json netlist.json"},
                  options.limit_seconds);
    const MappedNetlist netlist(workspace.read("netlist.json"), workspace.read("delays.sdf"),
                                library);
    return {area_um2, period, netlist_energy(netlist, library, circuit, *workload)};
}

LutResult map_to_luts(const Workspace& workspace, const circuit::Block& top, int lut_inputs,
                      const FlowOptions& options) {
    workspace.write("design.v", circuit::print_verilog(top, "unit"));
    const bool is_small = lut_inputs == 4;
    workspace.write("map.ys",
                    fmt::format(lut_script, fmt::arg("inputs", lut_inputs),
                                fmt::arg("family", is_small ? "xc2v" : "xc7"),
                                fmt::arg("tables", is_small ? "-lut 4" : "-luts 2:2,3,6:5"),
                                fmt::arg("packing", is_small ? ";lutpack,-S,1" : ""),
                                fmt::arg("width", is_small ? "-lut4" : "")));
    const std::string log = run_mapping(workspace, options);
    return {std::llround(figure(yosys, line_before_last(log, " objects."), "count of tables")),
            static_cast<int>(figure(yosys, after_last(log, "(length="), "path"))};
}

}  // namespace

void require_keepable(const FlowOptions& options, bool is_fpga) {
    using Files = std::span<const std::string_view>;
    const KeptFolder trial(options.kept_folder, is_fpga ? Files(lut_files) : Files(cell_files));
}

CellResult synthesize_cells(const circuit::Circuit& circuit, const CellLibrary& library,
                            const FlowOptions& options, const circuit::Workload* workload) {
    return in_workspace({options.kept_folder, cell_files}, [&](const Workspace& workspace) {
        return map_to_cells(workspace, circuit, library, options, workload);
    });
}

LutResult synthesize_luts(const circuit::Block& top, int lut_inputs, const FlowOptions& options) {
    if (lut_inputs != 4 && lut_inputs != 6) {
        throw BadInput(fmt::format("synth_xilinx has tables of 4 or 6 inputs, not {}", lut_inputs));
    }
    return in_workspace({options.kept_folder, lut_files}, [&](const Workspace& workspace) {
        return map_to_luts(workspace, top, lut_inputs, options);
    });
}

}  // namespace gfsim::explore
