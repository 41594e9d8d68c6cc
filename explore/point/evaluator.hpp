#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "explore/point/job.hpp"
#include "explore/point/record.hpp"
#include "explore/process/worker_pool.hpp"

namespace gfsim::explore {

/// Evaluates any number of jobs in workers. Whatever goes wrong becomes a record's status.
///
/// A process costs as much as a small design, so quick jobs share one. If anything goes wrong in
/// it, each is tried again alone: no record depends on a job's company.
class Evaluator {
public:
    /// Called once, in this process, from submit() or finish(). It must not use the evaluator.
    using Done = std::function<void(const Record&)>;

    /// `on_idle` is called before any long wait for a worker.
    explicit Evaluator(
        int workers, std::function<void()> on_idle = [] {})
        : workers_(workers), pool_(workers, std::move(on_idle)) {}

    void submit(const Job& job, const Done& done);
    /// Waits for all that were submitted. More may follow.
    void finish();

private:
    struct Batch {
        std::vector<Job> jobs;
        std::vector<Done> done;
    };

    std::size_t batch_size() const;
    void start_waiting(std::size_t most);
    void start(Batch batch);
    void complete(const Batch& batch, const Outcome& outcome);

    std::size_t workers_;
    WorkerPool pool_;
    std::deque<std::pair<Job, Done>> waiting_;
    /// Jobs of batches that failed.
    std::deque<Batch> retries_;
    /// Of the slowest recent jobs. Until some have ended, they are taken to be slow.
    double seconds_per_job_ = 0.1;
};

/// For one job.
Record evaluate_in_child(const Job& job);

}  // namespace gfsim::explore
