#include "explore/cli/design_arguments.hpp"

#include <fmt/core.h>

#include "arch/bus_parameters.hpp"
#include "base/errors.hpp"
#include "explore/point/job.hpp"
#include "explore/process/worker_pool.hpp"

namespace gfsim::explore {

arch::Design design_from(const Arguments& arguments) {
    const std::span operands(arguments.operands(1, Arguments::any_number));
    return arch::resolve(operands.front(), parse_settings(operands.subspan(1)));
}

arch::Design circuit_from(const Arguments& arguments) {
    arch::Design design = design_from(arguments);
    for (const arch::Parameter& parameter : arch::platform_parameters()) {
        if (!design.platform.was_given(parameter.name) ||
            arch::is_built_in(design.platform, parameter.name))
            continue;
        throw BadInput(fmt::format(
            "{} is of the platform{}, and this command takes the circuit alone", parameter.name,
            parameter.name == "bus.width" ? " unless there is a bus.protocol" : ""));
    }
    return design;
}

Option json_option() {
    return {"json", "", "print one JSON value"};
}

Option no_report_option() {
    return {"no-report", "", "write the data, but not report.html"};
}

Option seed_option() {
    return {"seed", "N", fmt::format("seed of the random operands (default {})", default_seed)};
}

std::uint64_t seed_from(const Arguments& arguments) {
    return arguments.integer("seed", 0, max_seed).value_or(default_seed);
}

Option jobs_option() {
    return {"jobs", "N", "worker processes (default: one for each processor)"};
}

int jobs_from(const Arguments& arguments) {
    constexpr int max_jobs = 1000;
    return static_cast<int>(arguments.integer("jobs", 1, max_jobs).value_or(processor_count()));
}

}  // namespace gfsim::explore
