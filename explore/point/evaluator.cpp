#include "explore/point/evaluator.hpp"

#include <algorithm>
#include <sstream>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "explore/point/evaluate.hpp"

namespace gfsim::explore {
namespace {

// A batch holds all its circuits at once, and its records wait for the last of them.
constexpr double max_batch_jobs = 8;
constexpr double usual_batch_seconds = 0.1;
constexpr double max_batch_seconds = 1;

/// Together, jobs would pass a limit on memory that each of them keeps.
bool may_share(const Job& job, const Job& other) {
    return job.limits == other.limits && job.limits.memory_mb == 0;
}

std::string record_lines(const std::vector<Job>& jobs) {
    try {
        std::string lines;
        for (const Record& record : evaluate_together(jobs)) lines += record.to_json_line() + "\n";
        return lines;
    } catch (const Infeasible& error) {
        if (jobs.size() > 1) throw;
        return unmeasured(jobs.front(), Status::infeasible, error.what()).to_json_line();
    }
}

}  // namespace

void Evaluator::submit(const Job& job, const Done& done) {
    if (!job.design.feasible())
        return done(unmeasured(job, Status::infeasible, job.design.infeasible_reason));
    waiting_.emplace_back(job, done);
    // Enough are held back for every worker to have a share of the last ones.
    while (waiting_.size() > (batch_size() - 1) * workers_) start_waiting(batch_size());
}

void Evaluator::finish() {
    while (!waiting_.empty() || !retries_.empty() || !pool_.is_idle()) {
        if (waiting_.empty() && retries_.empty()) pool_.collect();
        start_waiting(std::min(batch_size(), ceil_div(waiting_.size(), 2 * workers_)));
    }
}

std::size_t Evaluator::batch_size() const {
    return static_cast<std::size_t>(
        std::clamp(usual_batch_seconds / seconds_per_job_, 1.0, max_batch_jobs));
}

void Evaluator::start_waiting(std::size_t most) {
    for (; !retries_.empty(); retries_.pop_front()) start(std::move(retries_.front()));
    Batch batch;
    for (; !waiting_.empty() && batch.jobs.size() < most; waiting_.pop_front()) {
        auto& [job, done] = waiting_.front();
        if (!batch.jobs.empty() && !may_share(job, batch.jobs.front())) break;
        batch.jobs.push_back(std::move(job));
        batch.done.push_back(std::move(done));
    }
    if (!batch.jobs.empty()) start(std::move(batch));
}

void Evaluator::start(Batch batch) {
    Limits limits = batch.jobs.front().limits;
    if (batch.jobs.size() > 1 && (limits.seconds == 0 || limits.seconds > max_batch_seconds))
        limits.seconds = max_batch_seconds;
    const auto shared = std::make_shared<const Batch>(std::move(batch));
    pool_.submit([&] { return record_lines(shared->jobs); }, limits,
                 [this, shared](const Outcome& outcome) { complete(*shared, outcome); });
}

void Evaluator::complete(const Batch& batch, const Outcome& outcome) {
    seconds_per_job_ =
        std::max(seconds_per_job_ / 2, outcome.seconds / static_cast<double>(batch.jobs.size()));
    std::istringstream lines(outcome.output);
    for (std::size_t i = 0; i < batch.jobs.size(); ++i) {
        if (std::string line; std::getline(lines, line)) {
            batch.done[i](Record::from_json_line(line));
        } else if (batch.jobs.size() == 1) {
            batch.done[i](unmeasured(batch.jobs[i], Status::failed, outcome.failure));
        } else {
            retries_.push_back({{batch.jobs[i]}, {batch.done[i]}});
        }
    }
}

Record evaluate_in_child(const Job& job) {
    Record result;
    Evaluator evaluator(1);
    evaluator.submit(job, [&](const Record& record) { result = record; });
    evaluator.finish();
    return result;
}

}  // namespace gfsim::explore
