#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <limits>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/point/record_text.hpp"

namespace gfsim::explore {
namespace {

models::Timing parse_timing(const std::string& text) {
    const std::string name = boost::to_lower_copy(text);
    if (name == "lt") return models::Timing::loosely_timed;
    if (name == "at") return models::Timing::approximately_timed;
    if (name == "clocked") return models::Timing::clocked;
    throw BadInput("--timing: " + unknown_name("style", text, {"lt", "at", "clocked"}));
}

models::Fault parse_fault(const std::string& text) {
    const std::size_t at = text.rfind('@');
    const std::size_t colon = text.rfind(':', at);
    if (at != text.npos && colon != text.npos && colon > 0) {
        const std::int64_t bit = parse_integer(text.substr(colon + 1, at - colon - 1)).value_or(-1);
        const std::int64_t cycle = parse_integer(text.substr(at + 1)).value_or(-1);
        if (bit >= 0 && bit <= std::numeric_limits<int>::max() && cycle >= 0) {
            return {text.substr(0, colon), static_cast<int>(bit), cycle};
        }
    }
    throw BadInput(fmt::format("--flip: {} is not of the form REGISTER:BIT@CYCLE, such as z:5@3",
                               quote(text)));
}

models::SimulationOptions simulation_from(const Arguments& arguments) {
    if (arguments.has("in") && arguments.has("vectors")) {
        throw BadInput("--in gives the one operation to run, so it does not go with --vectors");
    }
    models::SimulationOptions options;
    options.timing = parse_timing(arguments.text_or("timing", "lt"));
    options.vectors = arguments.integer("vectors", 1, max_vectors);
    options.seed = seed_from(arguments);
    options.inputs = parse_settings(arguments.texts("in"));
    options.vcd_path = arguments.text_or("vcd", "");
    if (arguments.has("flip")) options.fault = parse_fault(arguments.text("flip"));
    return options;
}

int run(const Arguments& arguments) {
    const Record record = evaluate({
        .design = design_from(arguments),
        .technology = load_technology(arguments.text_or("tech", default_technology)),
        .simulation = simulation_from(arguments),
        .with_energy = arguments.has("energy"),
    });
    if (record.status() == Status::infeasible) throw Infeasible(record.text("reason"));
    fmt::print("{}", arguments.has("json") ? record.to_json_document() : record_text(record));
    return record.status() == Status::ok ? exit_success : exit_failure;
}

const CommandRegistration run_command({
    .name = "run",
    .operands = "ARCH KEY=VALUE...",
    .summary = "Simulate one design, check it against the reference, and print its cost",
    .options =
        {
            {"in", "NAME=HEX", "an input of the one operation to run; once for each input", true},
            {"vectors", "N", "random operations to check (default: as many as suit the design)"},
            seed_option(),
            {"tech", "NAME|FILE", fmt::format("technology (default {})", default_technology)},
            {"timing", "lt|at|clocked",
             "SystemC style: loosely timed (default), approximately timed, or clocked"},
            {"energy", "", "also estimate the energy of an operation, from simulated switching"},
            {"vcd", "FILE", "write a waveform"},
            {"flip", "REGISTER:BIT@CYCLE", "invert one register bit after that clock edge"},
            json_option(),
        },
    .run = run,
});

}  // namespace
}  // namespace gfsim::explore
