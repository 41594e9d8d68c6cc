#pragma once

#include <filesystem>
#include <vector>

#include "arch/design.hpp"
#include "circuit/estimate/cell_technology.hpp"
#include "explore/io/json_output.hpp"
#include "explore/synthesis/flow.hpp"

namespace gfsim::explore {

/// A design, and what synthesis made of it.
struct Sample {
    arch::Design design;
    /// It tests the fit, and takes no part in it.
    bool is_held_out = false;
    CellResult result{};
    /// Means, for its workload.
    double latency_cycles = 0;
    double interval_cycles = 0;
};

/// From a file with the lists "fitted" and "held_out" of "ARCH KEY=VALUE...". Throws BadInput.
std::vector<Sample> read_samples(const std::filesystem::path& path);

/// Fills in the results, and reports each on standard error. Throws if any fails.
void synthesize_samples(std::vector<Sample>& samples, const CellLibrary& library,
                        const FlowOptions& options, int jobs);

/// `start` with its areas, delays and energies fitted to the samples that are not held out.
circuit::CellTechnology fit_technology(const circuit::CellTechnology& start,
                                       const std::vector<Sample>& samples);

/// Of the samples that are held out, or of the others: the mean and worst errors, and each one's.
Json errors_json(const circuit::CellTechnology& technology, const std::vector<Sample>& samples,
                 bool held_out);

}  // namespace gfsim::explore
