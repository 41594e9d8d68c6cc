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

/// A sweep's JSON file, read and checked.
struct Config {
    /// What `space` refers to.
    std::unique_ptr<const JsonNode> document;
    std::string name;
    std::vector<TechnologyPtr> technologies;
    DesignSpace space;
    Goals goals;
    /// What all its jobs share.
    Job common;
    SynthesisPlan synthesis;
    /// The goals that some of the technologies lack, a line each.
    std::string notes;
};

/// A config's jobs: every design in the first technology, then in the second, and so on.
class Grid : public JobSource {
public:
    explicit Grid(const Config& config) : config_(config) {}
    std::int64_t size() const override {
        return config_.space.size() * std::ssize(config_.technologies);
    }
    void for_each(const std::function<void(const Job&)>& visit) const override;

private:
    const Config& config_;
};

/// Paths in the file are relative to it. Throws BadInput with the place of the first fault.
Config read_config(const std::filesystem::path& path);
/// The same, for a file that is parsed already.
Config read_config(JsonNode contents, const std::filesystem::path& path);

}  // namespace gfsim::explore
