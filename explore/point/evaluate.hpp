#pragma once

#include <functional>
#include <string_view>

#include "explore/point/job.hpp"
#include "explore/point/record.hpp"
#include "explore/process/worker_pool.hpp"

namespace gfsim::explore {

/// Builds the design, costs it, simulates it and checks it; the status is ok or mismatch.
/// A process can do this once, because SystemC elaborates once. Throws Infeasible if there is no
/// such design or it is too large, and BadInput for bad operands.
Record evaluate(const Job& job);

/// The same in a worker, as often as needed; whatever goes wrong becomes the record's status.
/// `done` is called in this process, as the pool collects its workers.
void submit(WorkerPool& pool, const Job& job, const std::function<void(const Record&)>& done);

/// submit() for one job, and waits for it.
Record evaluate_in_child(const Job& job);

/// The job's record, with the results of synthesis added.
Record with_synthesis(Record record, const Job& job, const CellLibrary* library,
                      const FlowOptions& options);

/// The record of a job that has no figures.
Record unmeasured(const Job& job, Status status, std::string_view reason);

}  // namespace gfsim::explore
