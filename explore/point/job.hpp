#pragma once

#include <cstdint>
#include <limits>

#include "arch/design.hpp"
#include "explore/point/technology.hpp"
#include "models/simulation.hpp"

namespace gfsim::explore {

constexpr std::int64_t default_seed = 1;
constexpr std::int64_t max_seed = std::numeric_limits<std::int64_t>::max();
constexpr int max_vectors = 1'000'000'000;

/// Everything that decides a record.
struct Job {
    arch::Design design;
    TechnologyPtr technology;
    models::SimulationOptions simulation;
    /// A sweep leaves out the signals of the critical path, which would double its store.
    bool with_critical_path = true;
    /// The technology must then have energies.
    bool with_energy = false;
};

}  // namespace gfsim::explore
