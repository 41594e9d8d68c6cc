#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/digest.hpp"
#include "explore/technology/technology.hpp"

// Synthesis as the last step of a sweep. A synthesised point is a second record in the store,
// under a key of its own, which takes the place of the estimate among the rows.

namespace gfsim::explore {

struct CellLibrary;
struct Config;
struct Goals;
struct Plan;
class JobSource;
class Store;

struct SynthesisPlan {
    enum class Extent { none, pareto, all };

    Extent extent = Extent::none;
    /// By the technology's name. An FPGA has none.
    std::map<std::string, std::shared_ptr<const CellLibrary>> libraries;

    /// Differs between plans whose results may.
    std::string identity() const;
};

/// The keys synthesize and liberty of a config in `folder`.
SynthesisPlan read_synthesis_plan(const JsonNode& root, const Goals& goals,
                                  const std::vector<TechnologyPtr>& technologies,
                                  const std::filesystem::path& folder);

/// Of the tools that the config needs, if any. Throws std::runtime_error if one is missing.
std::string tool_versions(const Config& config);

/// By row: the config asks for its synthesis.
std::vector<bool> rows_to_synthesize(Store& store, const Config& config, const Plan& plan);

/// Synthesises what is wanted and the store lacks, and replaces those rows. Returns
/// false if some point failed; that is reported, and its row stays the estimate.
bool synthesize_rows(Store& store, const Config& config, const JobSource& source, const Plan& plan,
                     const std::vector<bool>& wanted, const std::string& tools, int jobs,
                     std::vector<Digest>& rows);

/// A shard synthesises its own front, of which the whole sweep's keeps only a part.
void forget_synthesis_off_front(Store& store, std::vector<Digest>& rows, const Goals& goals);

}  // namespace gfsim::explore
