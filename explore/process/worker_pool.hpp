#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <string>

#include "base/descriptor.hpp"
#include "explore/process/child.hpp"

namespace gfsim::explore {

/// For one piece of work. Zero is no limit.
struct Limits {
    /// By the wall clock.
    double seconds = 0;
    /// What the work itself allocates, in units of 2^20 bytes.
    std::int64_t memory_mb = 0;

    /// The failures of work that passes them.
    std::string time_failure() const;
    std::string memory_failure() const;

    bool operator==(const Limits&) const = default;
};

struct Outcome {
    /// What the work returned.
    std::string output;
    /// If not empty, why it returned nothing: its exception, its crash, or the limit it passed.
    std::string failure;
    /// By the wall clock.
    double seconds = 0;
};

/// The processors that this process may run on.
int processor_count();

/// Runs each piece of work in a forked process of its own, several at a time. So every piece can
/// elaborate SystemC, sees nothing that another did, and crashes alone.
class WorkerPool {
public:
    using Work = std::function<std::string()>;
    /// Called in this process, while it waits for workers. It must not use the pool.
    using Completion = std::function<void(const Outcome&)>;

    /// `on_idle` is called before any long wait for a worker.
    explicit WorkerPool(
        int size, std::function<void()> on_idle = [] {})
        : size_(size), on_idle_(std::move(on_idle)) {}

    /// Waits for a free place, and starts `work` on a copy of this process as it is then.
    void submit(const Work& work, const Limits& limits, Completion completion);
    bool is_idle() const { return workers_.empty(); }
    /// Waits until some worker writes or ends, and completes those that have ended.
    void collect();
    /// Waits for all work. A pool that is destroyed earlier kills it.
    void finish();

private:
    struct Worker {
        Child process;
        Descriptor pipe;
        Limits limits;
        Completion completion;
        std::string output;
        std::chrono::steady_clock::time_point begin = std::chrono::steady_clock::now();
    };

    int size_;
    std::function<void()> on_idle_;
    std::list<Worker> workers_;
};

}  // namespace gfsim::explore
