#include <fmt/core.h>

#include "base/errors.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/synthesis/verilog_check.hpp"
#include "explore/text/table.hpp"
#include "models/conformance.hpp"
#include "models/hardware.hpp"

namespace gfsim::explore {
namespace {

constexpr int default_designs = 24;
constexpr int max_designs = 100'000;

/// Any failure says which design it was, in the words that check it again.
void check_design(const arch::Design& design, models::Generator& generator, bool with_verilog) {
    try {
        const models::Hardware hardware(design);
        models::check_conformance(design, hardware.core(), generator);
        if (hardware.has_bus()) hardware.check_bus(generator());
        if (with_verilog) check_verilog(design, hardware, generator());
    } catch (const CircuitError& error) {
        throw CircuitError(fmt::format("{}: {}", design.to_string(), error.what()));
    }
}

int check(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands(1, Arguments::any_number);
    // Nothing tells which values of a module's parameters go together.
    const bool is_given = operands.size() > 1 || arch::is_design_file(operands.front());
    if (is_given && arguments.has("designs")) {
        throw BadInput(
            "--designs draws the parameters at random, so it takes no KEY=VALUE and no design "
            "file");
    }
    const arch::Architecture& architecture = arch::find_architecture(operands.front());
    const std::int64_t count =
        is_given ? 1 : arguments.integer("designs", 1, max_designs).value_or(default_designs);
    // The other tools take a hundred times as long over a design.
    const std::int64_t max_gates = models::small_design_gates / (arguments.has("verilog") ? 10 : 1);
    models::Generator generator(seed_from(arguments));
    for (std::int64_t i = 0; i < count; ++i) {
        check_design(is_given ? circuit_from(arguments)
                              : models::random_design(architecture, generator, max_gates),
                     generator, arguments.has("verilog"));
    }
    fmt::print("{}: {} {}\n", architecture.name, counted(count, "design"),
               count == 1 ? "conforms" : "conform");
    return exit_success;
}

const CommandRegistration check_command({
    .name = "check",
    .operands = "ARCH [KEY=VALUE...]",
    .summary = "Test an architecture's results, handshake and reset, on one design or random ones",
    .options =
        {
            {"designs", "N", fmt::format("small random designs (default {})", default_designs)},
            {"verilog", "", "also hold the Verilog against Verilator, Icarus and Yosys"},
            seed_option(),
        },
    .run = check,
});

}  // namespace
}  // namespace gfsim::explore
