#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "models/platform.hpp"
#include "models/transport.hpp"

namespace gfsim::models {

/// Runs a workload on accelerators that lie registers::span_bytes apart. It visits them in turn:
/// waits for the one at hand, reads its results, writes the next operands, and starts it.
/// If the platform streams, it does the same with batches of operations, through the queues.
class Host : public sc_core::sc_module {
public:
    Initiator port{"socket"};
    /// One for each accelerator; none in the loosely-timed style, where the host runs ahead of
    /// simulated time and learns by debug transport when the interrupt will come.
    sc_core::sc_vector<sc_core::sc_in<bool>> interrupts;

    Host(const sc_core::sc_module_name& name, const Platform& platform,
         const sc_core::sc_time& clock_period);

    /// Throws whatever stopped the workload short.
    void require_finished() const;

private:
    struct Job {
        bool running = false;
        sc_core::sc_time begin;
        /// For a stream, the earliest time from which the circuit can load another operation.
        sc_core::sc_time start;
    };

    struct Batch {
        int instance;
        int operations;
        sc_core::sc_time begin;
        sc_core::sc_time ready;
    };

    SC_HAS_PROCESS(Host);
    void run();
    void run_workload();
    void launch(int instance, const std::vector<Bits>& operands);
    void write_message(std::uint64_t base, const Bits& message);
    void collect(int instance);
    void stream_workload(const Streaming& streaming);
    std::optional<Batch> write_batch(int instance, const Streaming& streaming);
    void read_batch(const Batch& batch);
    void transfer(tlm::tlm_command command, std::uint64_t address, void* data, int bits);
    std::uint64_t peek(std::uint64_t address);
    sc_core::sc_time local_time() const { return now(*this) + ahead_; }
    std::int64_t cycles(const sc_core::sc_time& time) const;

    Workload& workload_;
    Timing timing_;
    sc_core::sc_time clock_period_;
    std::int64_t max_latency_cycles_;
    std::vector<Job> jobs_;
    std::vector<Bits> results_;
    std::optional<Streaming> streaming_;
    /// Of a circuit with the stream protocol.
    int message_operand_ = -1;
    int block_bits_ = 0;
    int operand_bytes_;
    int result_bytes_;
    std::vector<unsigned char> packed_;
    ReusedPayload payload_;
    /// How far the host is ahead of simulated time, and how long it has held the bus.
    sc_core::sc_time ahead_;
    sc_core::sc_time bus_time_;
    std::exception_ptr error_;
    bool finished_ = false;
};

}  // namespace gfsim::models
