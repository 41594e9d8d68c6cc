#pragma once

#include <functional>
#include <memory>
#include <string>

#include "explore/point/job.hpp"

namespace gfsim::explore {

/// Where jobs are evaluated. Each `done` is called once, in any order, from submit() or finish().
class Engine {
public:
    using Done = std::function<void(const Record&)>;

    virtual ~Engine() = default;
    virtual void submit(const Job& job, const Done& done) = 0;
    /// Waits for all that were submitted. More may follow.
    virtual void finish() = 0;
};

// Both call `on_idle` before a long wait.

std::unique_ptr<Engine> local_engine(int workers, const std::function<void()>& on_idle);
/// Through the Python package's Dask client.
std::unique_ptr<Engine> cluster_engine(const std::string& scheduler,
                                       const std::function<void()>& on_idle);

}  // namespace gfsim::explore
