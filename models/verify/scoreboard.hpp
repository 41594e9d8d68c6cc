#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "models/operation.hpp"
#include "models/platform.hpp"
#include "models/simulation.hpp"

namespace gfsim::models {

/// Makes the operands of a simulation, checks each result against the reference, and keeps the
/// statistics. Its memory does not grow with the number of operations.
///
/// A stream is some measured operations, and as many more as the platform needs to reach its steady
/// state. The edge cases follow the first. Further streams follow them while a latency that varies
/// is not known well enough.
class Scoreboard : public Workload {
public:
    /// Throws BadInput for bad operands or options.
    Scoreboard(const Operation& operation, const Reference& reference,
               const SimulationOptions& options);

    /// Before the first operation.
    void watch(const Platform& platform);

    const std::vector<Bits>* next_operands() override;
    void complete(const Completion& completion) override;

    /// Everything but the interval of overlapped operations and the interface's size.
    SimulationResult result() const;

private:
    /// What an operation counts for.
    struct Issued {
        Values inputs;
        bool is_measured = false;
        /// It completes in the steady part of a stream, or as that part begins.
        bool is_steady = false;
        bool opens_window = false;
    };

    /// Sums over the steady parts of the streams.
    struct Window {
        std::int64_t cycles = 0;
        std::int64_t bus_cycles = 0;
        std::int64_t busy_cycles = 0;
        std::int64_t operations = 0;
        std::int64_t transaction_cycles = 0;
        std::int64_t transactions = 0;
        std::int64_t opened_cycle = 0;
        /// As the last operation ended, steady or not.
        std::int64_t last_cycle = 0;
        std::int64_t last_bus_cycles = 0;
    };

    void begin_stream(std::int64_t measured);
    std::int64_t vectors_lacking() const;
    std::optional<Issued> next_operation();
    /// 1, unless the operation takes a stream.
    int blocks_in(const Values& inputs) const;
    void check(const Values& inputs, const Completion& completion);
    void measure_core(const Core& core, std::int64_t latency_cycles, std::int64_t edges);
    void measure_platform(const Issued& issued, const Completion& completion,
                          std::int64_t latency_cycles);
    void add_probes(SimulationResult& result) const;

    const Operation& operation_;
    const Reference& reference_;
    Generator generator_;
    /// For the operations that fill a stream, so that those measured are the same on any platform.
    Generator filler_;
    std::optional<Values> given_;
    std::deque<Values> edge_cases_;
    std::vector<std::shared_ptr<Core>> cores_;
    std::optional<Streaming> streaming_;
    bool samples_further_;
    /// The operations in which the host visits every accelerator once, and those at either end of a
    /// stream in which the queues fill and drain.
    std::int64_t round_ = 1;
    std::int64_t margin_ = 0;

    /// Of the present stream.
    std::int64_t to_measure_;
    std::int64_t stream_count_ = 0;
    std::int64_t issued_ = 0;
    std::deque<Issued> in_flight_;
    std::vector<Bits> operands_;

    SimulationResult result_;
    std::int64_t latency_sum_ = 0;
    double latency_squares_ = 0;
    /// The edges that the cores took for the measured operations, and each one's edges so far.
    std::int64_t edge_sum_ = 0;
    std::vector<std::int64_t> edges_seen_;
    std::vector<std::int64_t> probe_sums_;
    Window window_;
};

}  // namespace gfsim::models
