#pragma once

#include <deque>

#include "explore/search/search.hpp"
#include "explore/sweep/engines.hpp"
#include "explore/sweep/plan.hpp"
#include "explore/text/progress.hpp"

namespace gfsim::explore {

class Store;

/// Evaluates what a store lacks. Its notes and its progress go to standard error.
class Completion {
public:
    /// On this machine, unless there is the address of a Dask scheduler.
    Completion(Store& store, int workers, const std::string& scheduler, const Limits& limits);

    void complete(const JobSource& source, const Plan& plan);
    /// Runs them to their ends, a round of all at a time.
    void complete(std::deque<Search>& searches);
    Record record_of(const Job& job);

private:
    bool is_stored(const Digest& key);
    void submit(const Digest& key, Job job, Progress& progress);
    /// Returns the seconds that it took.
    double evaluate(const JobSource& source, std::vector<Digest> keys, bool as_circuits);
    void finish();

    Store& store_;
    Limits limits_;
    std::unique_ptr<Engine> engine_;
};

}  // namespace gfsim::explore
