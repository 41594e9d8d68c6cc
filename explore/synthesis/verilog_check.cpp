#include "explore/synthesis/verilog_check.hpp"

#include <fmt/core.h>

#include <set>

#include "base/errors.hpp"
#include "circuit/estimate/cost.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "circuit/verilog/verilog.hpp"
#include "explore/synthesis/tool.hpp"
#include "models/simulation.hpp"

namespace gfsim::explore {
namespace {

constexpr Tool verilator{"Verilator", "verilator", "verilator", "--version"};

constexpr Tool icarus_simulator{"Icarus Verilog", "vvp", "iverilog", "-V"};
constexpr double limit_seconds = 3600;
constexpr int test_case_count = 3;

void run_tools(const Workspace& workspace, std::int64_t flip_flops) {
    workspace.run(verilator, {"--lint-only", "-Wall", "checked.v"}, limit_seconds);
    workspace.run(icarus_compiler, {"-g2012", "-o", "bench", "checked.v", "checked_tb.v"},
                  limit_seconds);
    if (workspace.run(icarus_simulator, {"-n", "bench"}, limit_seconds).find("PASS") ==
        std::string::npos) {
        throw std::runtime_error("the test bench ended without a verdict");
    }
    // Some flip-flops are seen to be unused only once gates are folded, and Yosys folds further.
    const std::string script = fmt::format(
        "read_verilog checked.v; hierarchy -top checked; proc; flatten; techmap; opt_clean; "
        "select -assert-min {0} t:$_DFF_P_; opt_expr; opt_clean; select -assert-max {0} t:$_DFF_P_",
        flip_flops);
    workspace.run(yosys, {"-q", "-p", script}, limit_seconds);
}

}  // namespace

void check_verilog(const arch::Design& design, const models::Hardware& hardware,
                   std::uint64_t seed) {
    const circuit::Block& top = hardware.whole().top();
    const Workspace workspace;
    const auto cases = models::test_cases(design, hardware.core(), test_case_count, seed);
    workspace.write("checked_tb.v", circuit::print_test_bench(top, "checked", cases));
    const std::int64_t flip_flops =
        circuit::count_gates(circuit::LoweredCircuit(hardware.whole())).gates.flip_flops;
    // The two styles differ only for some designs.
    for (const std::string& text :
         std::set{print_verilog(top, "checked", circuit::SlidingStyle::vectors),
                  print_verilog(top, "checked", circuit::SlidingStyle::gates)}) {
        workspace.write("checked.v", text);
        try {
            run_tools(workspace, flip_flops);
        } catch (const std::runtime_error& error) {
            throw CircuitError(fmt::format("checking its Verilog: {}", error.what()));
        }
    }
}

}  // namespace gfsim::explore
