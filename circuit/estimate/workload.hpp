#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "circuit/bus/master.hpp"
#include "circuit/driver.hpp"
#include "circuit/engine/word_engine.hpp"

namespace gfsim::circuit {

/// What energy is measured on: operations that follow each other as closely as a block allows.
/// For a stream, an operation is one block of an endless message, which follows a short one.
struct Workload {
    /// By port.
    using Operands = std::map<std::string, Bits>;

    /// The first so many of an endless list.
    std::function<std::vector<Operands>(int count)> operands;
    /// Means.
    double latency_cycles = 0;
    double interval_cycles = 1;
    /// After so many clocks, `done` is taken never to rise.
    std::int64_t max_latency_cycles = 0;
    /// For the choice of clocks.
    std::uint64_t seed = 1;
};

/// Runs a workload on the word-level engine, from just after a reset. Inputs change at an edge, as
/// if they came from flip-flops, and operands stay until the next are loaded.
class OperationStream {
public:
    /// Both must outlive this.
    OperationStream(const Circuit& circuit, const Workload& workload);

    /// So many rising edges. Throws CircuitError if `done` never rises.
    void advance(std::int64_t edges = 1);

    std::int64_t edges() const { return master_ ? master_->edges() : driver_.edges(); }
    /// Whether the next edge loads an operation, or on a bus begins its first write.
    bool is_loading() const { return is_loading_; }
    /// Whether operations have filled every register, and so any pipeline.
    bool is_warm() const;
    bool has_results() const { return has_results_; }
    WordEngine& engine() { return engine_; }

private:
    const Workload::Operands& next_operands();
    void offer(bool loads);
    void advance_on_bus(std::int64_t edges);
    void begin_bus_step();
    void advance_stream();
    void offer_to_stream();

    const Block& top_;
    const Workload& workload_;
    WordEngine engine_;
    Driver<WordEngine> driver_;
    std::vector<Workload::Operands> operands_;

    /// Of a stream.
    std::deque<Offer> offers_;

    int offered_ = 0;
    /// From this edge on, the operations are those that are measured.
    std::optional<std::int64_t> first_edge_;
    std::int64_t offer_edge_ = 0;
    bool is_loading_ = false;
    bool has_results_ = false;

    std::unique_ptr<BusMaster<WordEngine>> master_;
    /// What is left of the present operation, last first.
    std::vector<BusStep> bus_steps_;
};

}  // namespace gfsim::circuit
