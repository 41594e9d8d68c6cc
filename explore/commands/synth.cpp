#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/cli/synthesis_arguments.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/point/fields.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

std::string comparison(const Record& record) {
    Table table("lrrr");
    table.add({"", "estimate", "synthesis", "error"});
    for (const Field& field : result_fields()) {
        const std::optional<double> estimate = record.number(field.estimate);
        const std::optional<double> result = record.number(field.name);
        if (!estimate || !result) continue;
        table.add({std::string(field.estimate), readable(*estimate), readable(*result),
                   *result > 0 ? fmt::format("{:+.1f}%", 100 * (*estimate / *result - 1)) : ""});
    }
    return fmt::format("{} {}\nin {}\n\n{}", record.text("arch"), record.params.to_string(),
                       printable(record.text("technology")), table.to_string(2));
}

int synthesize(const Arguments& arguments) {
    Job job{.design = design_from(arguments), .with_energy = arguments.has("energy")};
    const FlowOptions options{timeout_seconds_from(arguments), arguments.text_or("keep", "")};
    if (arguments.has("tech")) job.technology = load_technology(arguments.text("tech"));
    CellLibraryPtr library;
    if (!job.technology || job.technology->needs_library()) {
        library = library_from(arguments);
        if (!job.technology) job.technology = technology_for(*library);
    } else if (arguments.has("liberty") || arguments.has("dont-use")) {
        throw BadInput(fmt::format("{} is an FPGA, so it does not go with --liberty or --dont-use",
                                   quote(job.technology->name)));
    }
    require_keepable(options, !library);

    const Record estimate = evaluate(job);
    if (estimate.status() == Status::infeasible) throw Infeasible(estimate.text("reason"));
    if (estimate.status() != Status::ok) throw std::runtime_error(estimate.text("reason"));
    const Record record = with_synthesis(estimate, job, library.get(), options);
    const bool as_json = arguments.has("json");
    fmt::print("{}", as_json ? record.to_json_document() : comparison(record));
    if (library) fmt::print(as_json ? stderr : stdout, "\n{}", choices_text(*library));
    return exit_success;
}

const CommandRegistration synth_command({
    .name = "synth",
    .operands = "ARCH KEY=VALUE... --liberty FILE",
    .summary = "Synthesise one design with Yosys and OpenSTA, and set the estimate beside it",
    .options =
        {
            liberty_option(),
            dont_use_option(),
            {"tech", "NAME|FILE",
             "technology of the estimate (default: the library's); an FPGA needs no --liberty"},
            {"energy", "",
             "also simulate the netlist with its delays, for the energy of an operation"},
            {"keep", "DIR", "copy the scripts, the netlist and the logs there"},
            timeout_option(),
            json_option(),
        },
    .run = synthesize,
});

}  // namespace
}  // namespace gfsim::explore
