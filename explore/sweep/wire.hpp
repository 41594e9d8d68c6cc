#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "explore/point/job.hpp"

// The lines of JSON that carry a sweep's points to `gfsim evaluate`, and their records back.

namespace gfsim::explore {

/// Needs no file at the other end. `id` comes back with the record.
std::string job_line(const Job& job, std::int64_t id);

/// Evaluates a job line in a worker, and gives the result line. Throws BadInput if the line is
/// malformed, or is from another version of gfsim.
std::string answer_job_line(std::string_view line);

struct Reply {
    std::int64_t id;
    /// Empty if the cluster could not run the job, for the cause in `failure`.
    std::optional<Record> record;
    std::string failure;
};

/// Throws std::runtime_error if it is not a result line.
Reply read_result_line(std::string_view line);

}  // namespace gfsim::explore
