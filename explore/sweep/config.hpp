#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "explore/point/job.hpp"
#include "explore/process/worker_pool.hpp"
#include "explore/sweep/design_space.hpp"
#include "explore/sweep/goals.hpp"
#include "explore/sweep/synthesis.hpp"

namespace gfsim::explore {

constexpr std::int64_t max_memory_mb = 1'000'000'000;

/// A sweep's JSON file, read and checked.
struct Config {
    /// What `space` refers to.
    std::unique_ptr<const JsonNode> document;
    std::string name;
    std::vector<TechnologyPtr> technologies;
    DesignSpace space;
    Goals goals;
    models::SimulationOptions simulation;
    Limits limits;
    bool with_energy = false;
    SynthesisPlan synthesis;
    /// The goals that some of the technologies lack, a line each.
    std::string notes;

    /// Every design in the first technology, then in the second, and so on.
    std::int64_t size() const { return space.size() * std::ssize(technologies); }
    Combination combination(std::int64_t index) const { return space.at(index % space.size()); }
    TechnologyPtr technology(std::int64_t index) const {
        return technologies[index / space.size()];
    }
    Job job(std::int64_t index) const;
};

/// Paths in the file are relative to it. Throws BadInput with the place of the first fault.
Config read_config(const std::filesystem::path& path);
/// The same, for a file that is parsed already.
Config read_config(JsonNode contents, const std::filesystem::path& path);

/// The keys vectors and seed of an object.
models::SimulationOptions read_simulation(const JsonNode& object);

/// The key limits of an object.
Limits read_limits(const JsonNode& object);

}  // namespace gfsim::explore
