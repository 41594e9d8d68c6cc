#include "explore/synthesis/power/event_simulator.hpp"

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <random>

#include "arch/design.hpp"
#include "base/files.hpp"
#include "explore/point/workload.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/synthesis/tool.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::explore;

namespace {

/// Its delay is that of its first input. Icarus keeps a delay inertial only in this form: on a
/// module path, a change that has been undone still lets the next one out early.
std::string instance_verilog(const MappedNetlist::Instance& instance) {
    std::vector<std::string> nets;
    nets.reserve(instance.inputs.size());
    for (const MappedNetlist::Input& input : instance.inputs)
        nets.push_back(fmt::format("n{}", input.net));
    const std::optional<liberty::FlipFlop>& flip_flop = instance.cell->flip_flop;
    const std::string value =
        flip_flop
            ? fmt::format("reg v{0} = 0; always @(posedge clk) v{0} <= {1};", instance.output,
                          nets[flip_flop->data.input])
            : fmt::format("wire v{} = 64'd{} >> {{{}}};", instance.output, instance.cell->function,
                          fmt::join(nets.rbegin(), nets.rend(), ", "));
    return fmt::format("{0} assign #({2}) n{1} = v{1}; always @(n{1}) if (counts) toggles++;\n",
                       value, instance.output, fmt::join(instance.inputs.front().delay, ", "));
}

/// Gives every input the rising and the falling delay of the cell's slowest.
void level_delays(MappedNetlist::Instance& instance) {
    const auto slowest = std::ranges::max(instance.inputs, {}, &MappedNetlist::Input::delay).delay;
    for (MappedNetlist::Input& input : instance.inputs) input.delay = slowest;
}

}  // namespace

TEST_CASE("a mapped netlist changes as often as in Icarus Verilog, glitches and all") {
    const CellLibraryPtr library =
        load_cell_library({"/usr/share/qflow/tech/osu018/osu018_stdcells.lib"});
    const arch::Design design = arch::resolve("pb-karatsuba", {{"m", "12"}, {"cutoff", "2"}});
    const circuit::Workload workload = workload_of(design, 1, 1, 1);
    const test::ScratchFolder kept;
    synthesize_cells(circuit::Circuit(arch::build(design)), *library, {.kept_folder = kept.path()},
                     &workload);
    const Workspace workspace;
    workspace.write("netlist.v", read_file(kept.path() / "netlist.v", 1 << 24));
    workspace.run(yosys, {"-q", "-p", "read_verilog netlist.v; write_json netlist.json"}, 60);
    MappedNetlist netlist(workspace.read("netlist.json"),
                          read_file(kept.path() / "delays.sdf", 1 << 24), *library);

    std::ranges::for_each(netlist.instances, level_delays);
    EventSimulator simulator(netlist);
    std::mt19937_64 generator;
    std::string stimulus;
    for (int clock = 0; clock < 60; ++clock) {
        // All but the reset are random.
        std::vector<bool> inputs(netlist.inputs.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            inputs[i] = i > 0 && (generator() & 1) != 0;
            stimulus +=
                fmt::format("force n{} = {:d}; ", netlist.inputs[i], static_cast<bool>(inputs[i]));
        }
        const bool counts = clock >= 10;
        stimulus += fmt::format("#1000000 counts = {:d}; clk = 1; #1000000 clk = 0;\n", counts);
        simulator.clock(inputs, counts);
    }
    std::string nets;
    for (std::size_t net = 2; net < netlist.net_count; ++net) nets += fmt::format(", n{}", net);
    double toggles = 0;
    std::string cells;
    for (std::size_t index = 0; index < netlist.instances.size(); ++index) {
        cells += instance_verilog(netlist.instances[index]);
        for (int input = 0; input < std::ssize(netlist.instances[index].inputs); ++input) {
            for (const EventSimulator::Count& count : simulator.counts(index, input))
                toggles += count.output;
        }
    }
    workspace.write("bench.v", fmt::format("module bench; wire n0, n1{}; assign n0 = 0, n1 = 1; "
                                           "reg clk = 0, counts = 0; integer toggles = 0;\n"
                                           "initial begin {} $display(toggles); end\n{}endmodule\n",
                                           nets, stimulus, cells));
    workspace.run({"Icarus Verilog", "iverilog", "iverilog", "-V"},
                  {"-g2012", "-o", "bench", "bench.v"}, 60);
    CHECK(std::stod(workspace.run({"Icarus Verilog", "vvp", "iverilog", "-V"}, {"bench"}, 60)) ==
          Approx(toggles).epsilon(0.001));
}
