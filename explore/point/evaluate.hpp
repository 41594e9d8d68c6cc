#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "explore/point/job.hpp"
#include "explore/point/record.hpp"

namespace gfsim::explore {

/// Builds the design, costs it, simulates it and checks it; the status is ok or mismatch.
/// A process can do this once, because SystemC elaborates once. Throws Infeasible if there is no
/// such design or it is too large, and BadInput for bad operands.
Record evaluate(const Job& job);

/// The same for several jobs, which share that one elaboration.
std::vector<Record> evaluate_together(std::span<const Job> jobs);

/// The job's record, with the results of synthesis added.
Record with_synthesis(Record record, const Job& job, const CellLibrary* library,
                      const FlowOptions& options);

/// The record of a job that has no figures.
Record unmeasured(const Job& job, Status status, std::string_view reason);

}  // namespace gfsim::explore
