#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "arch/design.hpp"
#include "explore/process/worker_pool.hpp"
#include "explore/technology/technology.hpp"
#include "models/simulation.hpp"

namespace gfsim::explore {

constexpr std::int64_t default_seed = 1;
constexpr std::int64_t max_seed = std::numeric_limits<std::int64_t>::max();
constexpr int max_vectors = 1'000'000'000;
constexpr std::int64_t max_memory_mb = 1'000'000'000;

/// Everything that decides a record. It needs no file and no config.
struct Job {
    arch::Design design;
    TechnologyPtr technology;
    models::SimulationOptions simulation;
    /// The technology must then have energies.
    bool with_energy = false;
    /// For a worker.
    Limits limits;
    /// The record of on_default_platform(), if it is known, which spares costing the circuit.
    std::optional<Record> costed;

    /// Names a sweep's job by its content, and by the build of gfsim.
    Digest key() const;
    /// The one job that stands for the circuit, whatever its platform. A built bus stays.
    Job on_default_platform() const;
};

/// Where jobs come from, such as a config's grid.
class JobSource {
public:
    virtual ~JobSource() = default;
    virtual std::int64_t size() const = 0;
    /// The same jobs each time, which may repeat each other. Throws BadInput for a wrong one.
    virtual void for_each(const std::function<void(const Job&)>& visit) const = 0;
};

/// The keys vectors and seed of an object.
models::SimulationOptions read_simulation(const JsonNode& object);
/// The key limits of an object.
Limits read_limits(const JsonNode& object);

}  // namespace gfsim::explore
