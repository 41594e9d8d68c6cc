#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "explore/goals/goals.hpp"
#include "explore/point/job.hpp"
#include "explore/process/worker_pool.hpp"
#include "explore/search/question.hpp"
#include "explore/sweep/design_space.hpp"
#include "explore/sweep/quoted.hpp"
#include "explore/sweep/synthesis.hpp"

namespace gfsim::explore {

/// A sweep's JSON file, read and checked.
struct Config {
    /// What `space` refers to.
    std::unique_ptr<const JsonNode> document;
    std::string name;
    std::vector<TechnologyPtr> technologies;
    DesignSpace space;
    std::vector<Question> questions;
    Goals goals;
    std::vector<QuotedPoint> quoted;
    /// What all its jobs share.
    Job common;
    SynthesisPlan synthesis;
    /// The goals that some of the technologies lack, a line each.
    std::string notes;
};

/// A config's jobs: every design of its grid in the first technology, then in the second, and so
/// on; and then those that its searches have tried.
class Points : public JobSource {
public:
    explicit Points(const Config& config) : config_(config) {}
    std::int64_t size() const override {
        return config_.space.size() * std::ssize(config_.technologies) + std::ssize(searched);
    }
    void for_each(const std::function<void(const Job&)>& visit) const override;

    std::vector<Job> searched;

private:
    const Config& config_;
};

/// Paths in the file are relative to it. Throws BadInput with the place of the first fault.
Config read_config(const std::filesystem::path& path);
/// The same, for a file that is parsed already.
Config read_config(JsonNode contents, const std::filesystem::path& path);

}  // namespace gfsim::explore
