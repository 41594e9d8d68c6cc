#include "explore/cli/design_arguments.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/point/job.hpp"
#include "explore/process/worker_pool.hpp"

namespace gfsim::explore {

arch::Settings parse_settings(std::span<const std::string> words) {
    arch::Settings settings;
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw BadInput(fmt::format("{} is not of the form KEY=VALUE", quote(word)));
        }
        const std::string key = word.substr(0, equals);
        if (!settings.emplace(key, word.substr(equals + 1)).second) {
            throw BadInput(fmt::format("{} is given twice", quote(key)));
        }
    }
    return settings;
}

arch::Design design_from(const Arguments& arguments) {
    const std::span operands(arguments.operands(1, Arguments::any_number));
    return arch::resolve(operands.front(), parse_settings(operands.subspan(1)));
}

arch::Design circuit_from(const Arguments& arguments) {
    arch::Design design = design_from(arguments);
    for (const arch::Parameter& parameter : arch::platform_parameters()) {
        if (!design.params.was_given(parameter.name)) continue;
        throw BadInput(fmt::format(
            "{} is of the platform, and this command takes the circuit alone", parameter.name));
    }
    return design;
}

Option json_option() {
    return {"json", "", "print one JSON value"};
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
