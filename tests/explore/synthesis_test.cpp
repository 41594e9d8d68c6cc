#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <sstream>

#include "circuit/estimate/switching.hpp"
#include "explore/synthesis/least_squares.hpp"
#include "explore/synthesis/tool.hpp"
#include "models/simulation.hpp"

using namespace gfsim;
using namespace gfsim::explore;
using circuit::Net;

namespace {

/// One stream of a workload on the flat gates, with a net nN for each, and `measured` high after
/// each edge of the measured operation.
std::string stream_in_verilog(const circuit::Block& top, const circuit::FlatNetlist& flat,
                              const circuit::Workload& workload, int stream) {
    std::string text =
        "module bench; reg clk = 0, n2 = 1, measured = 0; integer started = 0;\n"
        "wire n0 = 0, n1 = 1;\n";
    for (Net net = circuit::first_input_net; net < flat.first_gate; ++net) {
        text += fmt::format("reg n{} = 0;\n", net);
    }
    for (std::size_t i = 0; i < flat.gates.size(); ++i) {
        constexpr std::array forms{"n{} & n{}", "n{} ^ n{}", "n{} | n{}", "~n{}",
                                   "n{} ? n{} : n{}"};
        const auto [a, b, c] = flat.gates[i].inputs;
        text += fmt::format("wire n{} = {};\n", flat.first_gate + i,
                            fmt::format(fmt::runtime(forms[int(flat.gates[i].kind)]), a, b, c));
    }
    for (std::size_t i = 0; i < flat.flip_flop_inputs.size(); ++i) {
        if (flat.flip_flop_inputs[i] == circuit::unused_net) continue;
        text += fmt::format("always @(posedge clk) n{} <= n{};\n", flat.first_flip_flop + i,
                            flat.flip_flop_inputs[i]);
    }
    const int warm_up = workload.warm_up;
    const int count = static_cast<int>(workload.operands.size());
    std::string operands;
    for (int turn = 0; turn < warm_up + 2; ++turn) {
        for (const auto& [port, value] :
             workload.operands[(count + stream + turn - warm_up) % count]) {
            for (int bit = 0; bit < value.width(); ++bit) {
                operands += fmt::format("if (started == {}) n{} = {};\n", turn,
                                        flat.inputs[top.input_index(port)] + bit, int{value[bit]});
            }
        }
    }
    return text + fmt::format(R"(initial begin
  $dumpfile("nets.vcd"); $dumpvars;
  #1 clk = 1; #1 clk = 0; n2 = 0;
  while (started < {0} + 2) begin
    measured = started == {0} + 1;
    n{1} = {3:d} || started == 0 || n{2};
    if (n{1}) begin {4} started = started + 1; end
    #1 clk = 1; #1 clk = 0;
  end
end
endmodule
)",
                              warm_up, flat.inputs[top.input_index("start")],
                              flat.outputs[top.output_index("done")][0],
                              top.protocol.interval_cycles.has_value(), operands);
}

/// Adds the changes from one clock to the next, as a VCD has them just before each rising edge.
void count_toggles(const std::string& vcd, circuit::Switching& switching) {
    std::multimap<std::string, Net> nets;
    std::string measured;
    std::map<std::string, char> now;
    std::map<std::string, char> before;
    std::istringstream lines(vcd);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("$var")) {
            std::string skipped, code, name;
            std::istringstream(line) >> skipped >> skipped >> skipped >> code >> name;
            if (name == "measured") measured = code;
            if (name[0] == 'n') nets.emplace(code, std::stoi(name.substr(1)));
        } else if (line[0] == '0' || line[0] == '1') {
            now[line.substr(1)] = line[0];
        } else if (line[0] == '#' && std::stoi(line.substr(1)) % 2 == 1) {
            if (now[measured] == '1') {
                ++switching.clocks;
                for (const auto& [code, net] : nets)
                    switching.toggles[net] += now[code] != before[code];
            }
            before = now;
        }
    }
}

}  // namespace

TEST_CASE("a fit finds what the errors decide, and leaves the rest") {
    const auto errors = [](const Numbers& x) {
        return Numbers{std::max(x[0], 2 * x[1]) - 6, x[0] + x[1] - 5, x[0] - 2, x[3] + 1};
    };
    const Numbers fitted = fit_least_squares(errors, {3, 2, 7, 1}, 1e-3);
    CHECK(fitted[0] == Approx(2).epsilon(0.01));
    CHECK(fitted[1] == Approx(3).epsilon(0.01));
    CHECK(fitted[2] == Approx(7));
    CHECK(fitted[3] > 0);
    CHECK(fitted[3] < 0.01);
}

TEST_CASE("every net toggles as often as in a VCD from Icarus Verilog") {
    const auto [name, is_pipelined] = GENERATE(table<const char*, bool>(
        {{"gnb-systolic-2d", false}, {"pb-almost-inverse", false}, {"pb-mastrovito", true}}));
    constexpr int streams = 3;
    const arch::Design design = arch::resolve(name, {{"m", "11"}});
    const circuit::Circuit circuit(arch::build(design));
    const circuit::FlatNetlist flat{circuit::LoweredCircuit(circuit)};
    const circuit::Workload workload{
        models::random_operands(design, streams + circuit::Workload::spare_operands, 1),
        is_pipelined ? 2 : 1, 1000};

    circuit::Switching expected{streams, 0, std::vector<std::uint64_t>(flat.net_count())};
    const Workspace workspace;
    for (int stream = 0; stream < streams; ++stream) {
        workspace.write("bench.v", stream_in_verilog(circuit.top(), flat, workload, stream));
        workspace.run({"Icarus Verilog", "iverilog", "iverilog"}, {"bench.v"}, 300);
        workspace.run({"Icarus Verilog", "vvp", "iverilog"}, {"a.out"}, 300);
        count_toggles(workspace.read("nets.vcd"), expected);
    }
    const circuit::Switching measured = measure_switching(circuit.top(), flat, workload);
    CHECK(std::ranges::max(expected.toggles) > 0);
    CHECK(measured.clocks == expected.clocks);
    CHECK(measured.toggles == expected.toggles);
}
