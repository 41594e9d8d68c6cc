#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "explore/goals/goals.hpp"
#include "explore/point/fields.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/plan.hpp"

namespace gfsim::explore {

class Store;

/// All that is needed of a config to turn stored records into a sweep's files and summary.
struct Manifest {
    std::string name;
    Goals goals;
    std::vector<QuotedPoint> quoted;
    std::optional<int> vectors;
    std::uint64_t seed = 0;
    /// What `--tech` takes, by the technology's name; empty for one that no file holds.
    std::map<std::string, std::string> technologies;
    /// By the technology's name: the worst errors that it states for area, delay and energy.
    std::map<std::string, std::map<std::string, double>> errors;
    std::string version;
    /// The same for the shards of one config, and different for any other.
    std::string identity;
    Shard shard;
    /// Only the rows on a front have the results of synthesis.
    bool synthesizes_front = false;
};

Manifest make_manifest(const Config& config, const Plan& plan);

/// The words after `gfsim run` that give one of its records again.
std::string run_arguments(const Record& record, const Manifest& manifest);

/// Of the store's last finished sweep. Throws BadInput if none has finished.
Manifest read_manifest(Store& store);

struct Column {
    std::string name;
    FieldType type;
    std::string unit;
};

/// The rows of the store's table `meta`: the manifest, and for Python the description and each
/// metric's list of values.
std::map<std::string, std::string> meta_rows(const Manifest& manifest,
                                             const std::vector<Column>& columns,
                                             const Json& metric_values);

}  // namespace gfsim::explore
