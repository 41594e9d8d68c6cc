#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>
#include <sstream>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "circuit/switching.hpp"
#include "explore/synthesis/cell_function.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/synthesis/least_squares.hpp"
#include "explore/synthesis/tool.hpp"
#include "models/simulation.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::explore;
using Catch::Contains;
using circuit::Net;

namespace {

constexpr std::size_t any_size = 1 << 30;

std::string tiny_library(std::string_view from = "", std::string_view to = "") {
    std::string text = read_file(test::source_path("tests/data/tiny.lib"), any_size);
    return text.replace(text.find(from), from.size(), to);
}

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
    const int warm_up = workload.is_pipelined ? 2 : 1;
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
                              flat.outputs[top.output_index("done")][0], workload.is_pipelined,
                              operands);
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

TEST_CASE("Liberty functions follow the format's precedence") {
    const std::vector<std::string_view> pins{"A", "B", "C"};
    CHECK(truth_table("A B + C", pins) == 0xf8);
    CHECK(truth_table("A & B ^ C", pins) == 0x28);
    CHECK(truth_table("(!((A*B) | C'))", pins) == 0x70);
    CHECK(truth_table("A (B+1)", pins) == 0xaa);
    for (const char* wrong : {"", "A +", "(A", "A)", "IQ", "A & & B"}) {
        CHECK_FALSE(truth_table(wrong, pins));
    }
}

TEST_CASE("a library's figures are read in its own units") {
    const CellLibrary library = read_cell_library(tiny_library());
    CHECK(library.name == "tiny");
    CHECK(library.time_unit_ns == Approx(0.001));
    CHECK(library.inverter.delay_ns == Approx(0.010));
    CHECK(library.inverter.delay_ns_per_pf == Approx(2));
    CHECK(library.inverter.leakage_nw == Approx(0.5));
    CHECK(library.nand2.area_um2 == 3);
    CHECK(library.nand2.delay_ns == Approx(0.020));  // at the inverter's slope of 55 ps
    CHECK(library.nand2.output_toggle_pj == Approx(0.004));
    CHECK(library.nand2.input_toggle_pj == Approx(0.002 * 2 * 2 / 2));
    CHECK(library.xor2.area_um2 == 4 * 3);
    CHECK(library.flip_flop.setup_ns == Approx(0.040));
    CHECK(library.flip_flop.clock_pin_pj == Approx(0.010 + 0.020 + 0.002 * 2 * 2));
    CHECK(library.driving_cell == "strong_buffer");
    CHECK_THAT(library.synthesis_cells, !Contains("isolating_nand"));
    CHECK(read_cell_library(library.synthesis_cells).digest == library.digest);
    std::string other_line_ends = tiny_library();
    std::ranges::replace(other_line_ends, '\n', '\r');
    CHECK(read_cell_library(other_line_ends).digest == library.digest);
}

TEST_CASE("a cell whose name could be taken for a command is left out") {
    const CellLibrary library = read_cell_library(tiny_library("strong_buffer", R"("x; exec ls")"));
    CHECK(library.driving_cell == "weak_buffer");
    CHECK_THAT(library.synthesis_cells, !Contains("exec"));
}

TEST_CASE("a library that cannot be used is refused with the cause") {
    const auto [from, to, message] = GENERATE(table<const char*, const char*, const char*>({
        {"area : 2;", "area : big;", "line 16: 'area' has 'big' in place of a number"},
        {"area : 2;", "area 2;", "line 16: expected ':' or '(' after 'area'"},
        {"area : 20;", "area : 20; dont_use : true;", "no rising-edge D flip-flop"},
        {R"("CK"; next)", R"("!CK"; next)", "no rising-edge D flip-flop"},
        {"!A + !B", "A + B", "no two-input NAND gate"},
        {R"("8, 18", "8, 18")", R"("8, 18")", "2 values for 4 places"},
        {"0, 10\"", "10, 10\"", "index_2 does not ascend"},
        {"1ps", "1pF", "is not a time_unit"},
        {"nom_voltage : 2;", "include_file (other.lib);", "include_file"},
        {"library (", "module (", "expected a Liberty 'library' group"},
    }));
    CHECK_THROWS_WITH(read_cell_library(tiny_library(from, to)), Contains(message));
}

TEST_CASE("damaged libraries are read or refused, and nothing else") {
    const std::string whole = tiny_library();
    std::mt19937 generator(1);
    for (int trial = 0; trial < 500; ++trial) {
        std::string text = whole;
        CHECK_THROWS_AS(read_cell_library(text.substr(0, generator() % (text.size() - 2))),
                        BadInput);
        for (int i = 0; i < 3; ++i)
            text[generator() % text.size()] = "(){}\";:\\/*-0e \n"[generator() % 16];
        try {
            const CellLibrary library = read_cell_library(text);
            CHECK(library.nand2.area_um2 > 0);
        } catch (const BadInput& error) {
            CHECK_THAT(error.what(), !Contains("\n"));
        }
    }
    std::string nested = "library (deep) {";
    for (int i = 0; i < 100'000; ++i) nested += "g () {";
    CHECK_THROWS_WITH(read_cell_library(nested), Contains("nested too deeply"));
}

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
        is_pipelined, 1000};

    circuit::Switching expected{streams, 0, std::vector<std::uint64_t>(flat.net_count())};
    const test::ScratchFolder folder;
    const Workspace workspace(folder.path());
    for (int stream = 0; stream < streams; ++stream) {
        workspace.write("bench.v", stream_in_verilog(circuit.top(), flat, workload, stream));
        workspace.run({"Icarus Verilog", "iverilog", "iverilog"}, {"bench.v"}, 300);
        workspace.run({"Icarus Verilog", "vvp", "iverilog"}, {"a.out"}, 300);
        count_toggles(read_file(folder.path() / "nets.vcd", any_size), expected);
    }
    const circuit::Switching measured = measure_switching(circuit.top(), flat, workload);
    CHECK(std::ranges::max(expected.toggles) > 0);
    CHECK(measured.clocks == expected.clocks);
    CHECK(measured.toggles == expected.toggles);
}
