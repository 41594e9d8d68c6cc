#include "explore/point/job.hpp"

#include <fmt/core.h>

#include "arch/bus_parameters.hpp"
#include "explore/installation.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {

Digest Job::key() const {
    std::string circuit = design.to_string();
    const auto add_files = [&](const arch::Architecture& part, const arch::Params& params) {
        if (part.digest) circuit += " " + part.digest(params);
    };
    if (design.feasible()) arch::for_each_part(*design.architecture, design.params, add_files);
    return Digest::of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", program_version(),
                                  technology->digest.to_hex(), simulation.vectors.value_or(0),
                                  simulation.seed, with_energy, circuit));
}

Job Job::on_default_platform() const {
    Job job = *this;
    for (const arch::Parameter& parameter : arch::platform_parameters()) {
        if (!parameter.is_optional() && !arch::is_built_in(design.platform, parameter.name))
            job.design.platform.set(parameter.name, parameter.default_value({}));
    }
    // Leakage follows the clock.
    if (!with_energy) job.design.platform.erase("clock_mhz");
    return job;
}

models::SimulationOptions read_simulation(const JsonNode& object) {
    models::SimulationOptions simulation{.seed = default_seed};
    if (const JsonNode* vectors = object.find("vectors")) {
        simulation.vectors = vectors->integer(1, max_vectors);
    }
    if (const JsonNode* seed = object.find("seed")) simulation.seed = seed->integer(0, max_seed);
    return simulation;
}

Limits read_limits(const JsonNode& object) {
    constexpr double max_seconds = 1e9;
    Limits limits;
    const JsonNode* node = object.find("limits");
    if (node == nullptr) return limits;
    node->allow_only({"seconds", "memory_mb"});
    if (const JsonNode* seconds = node->find("seconds")) {
        limits.seconds = seconds->number();
        if (limits.seconds <= 0 || limits.seconds > max_seconds) {
            seconds->refuse(fmt::format("must be more than 0, and at most {}", max_seconds));
        }
    }
    if (const JsonNode* memory = node->find("memory_mb")) {
        limits.memory_mb = memory->integer(1, max_memory_mb);
    }
    return limits;
}

}  // namespace gfsim::explore
