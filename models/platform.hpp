#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/core.hpp"

// A host, a shared bus and some accelerators. Nothing here needs SystemC's headers.

namespace gfsim::models {

/// One operation, as the host saw it. Times count clocks from the start of the simulation.
struct Completion {
    int instance;
    /// In the order of Core::outputs().
    std::span<const Bits> results;
    /// Empty if `done` never rose.
    std::optional<std::int64_t> latency_cycles;
    /// When its first write began, and its last read ended.
    std::int64_t begin_cycle;
    std::int64_t end_cycle;
    /// For how long the bus had been held by then, by all operations.
    std::int64_t bus_cycles_so_far;
};

/// The stream of operations that a host runs. They complete in the order in which they are taken.
class Workload {
public:
    virtual ~Workload() = default;

    /// In the order of Core::inputs(), and valid until the next call; null when there are no more.
    virtual const std::vector<Bits>* next_operands() = 0;
    virtual void complete(const Completion& completion) = 0;
};

/// How a host keeps the queues of an overlapped circuit busy.
struct Streaming {
    std::int64_t latency_cycles;
    std::int64_t interval_cycles;
    /// The operations in one transaction, and the transactions that one accelerator's queues hold.
    int batch = 1;
    int batches = 1;

    int queue_depth() const { return batch * batches; }
};

struct Platform {
    /// One for each accelerator, all of the same circuit.
    std::vector<std::shared_ptr<Core>> cores;
    Workload* workload;
    std::int64_t max_latency_cycles;
    Timing timing = Timing::loosely_timed;
    int bus_width_bits = 32;
    int bus_latency_cycles = 0;
    /// Without it, each accelerator has one operation at a time, in its buffers.
    std::optional<Streaming> streaming;
    int bus_beat_cycles = 1;
};

/// The smallest queues with which the host reaches the interval, or else comes within a tenth of
/// what the bus allows.
Streaming plan_streaming(const Platform& platform, std::int64_t latency_cycles,
                         std::int64_t interval_cycles);

/// Elaborates the platforms and runs them to the end of their workloads, which a process can do
/// once. What a workload throws comes out of here.
void run_platforms(const std::vector<Platform>& platforms);

}  // namespace gfsim::models
