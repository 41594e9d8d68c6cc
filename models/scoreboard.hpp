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
/// The stream is the measured operations, then as many more as the platform needs to reach its
/// steady state, then the edge cases.
class Scoreboard : public Workload {
public:
    /// Throws BadInput for bad operands or options.
    Scoreboard(const Operation& operation, const Reference& reference,
               const SimulationOptions& options, int default_vectors);

    /// The accelerators' cores, before the first operation.
    void watch(std::vector<std::shared_ptr<Core>> cores);

    const std::vector<Bits>* next_operands() override;
    void complete(const Completion& completion) override;

    /// Everything but the interval and the interface's size.
    SimulationResult result() const;

private:
    /// Sums over the steady part of the stream.
    struct Window {
        std::int64_t begin_cycle = 0;
        std::int64_t end_cycle = 0;
        std::int64_t bus_cycles_before = 0;
        std::int64_t bus_cycles = 0;
        std::int64_t busy_cycles = 0;
        std::int64_t operations = 0;
        std::int64_t transaction_cycles = 0;
        std::int64_t transactions = 0;
    };

    void check(const Values& inputs, const Completion& completion);
    void measure_core(const Core& core, std::int64_t latency_cycles);
    void measure_platform(const Completion& completion, std::int64_t latency_cycles);
    void add_probes(SimulationResult& result) const;

    const Operation& operation_;
    const Reference& reference_;
    Generator generator_;
    std::optional<Values> given_;
    std::vector<Values> edge_cases_;
    std::vector<std::shared_ptr<Core>> cores_;

    std::int64_t measured_count_;
    std::int64_t stream_count_ = 0;
    std::int64_t issued_ = 0;
    std::int64_t completed_ = 0;
    std::deque<Values> in_flight_;
    std::vector<Bits> operands_;

    SimulationResult result_;
    std::int64_t latency_sum_ = 0;
    std::vector<std::int64_t> probe_sums_;
    Window window_;
};

}  // namespace gfsim::models
