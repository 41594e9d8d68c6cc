#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/accelerator.hpp"

namespace gfsim::models {

/// The part of an accelerator that gives a stream the bytes which are written to its data register.
/// It holds the newest block back, until the next byte or the end says whether that is the last.
/// Times are delays from now. The circuit is clocked only while it may have work.
class MessagePort : public sc_core::sc_module {
public:
    /// The clocks from the end of the message to its result, less one; or none, after a time-out.
    using Finish = std::function<void(std::optional<std::int64_t> latency, const Bits& result,
                                      const sc_core::sc_time& delay)>;

    MessagePort(const sc_core::sc_module_name& name, std::shared_ptr<Core> core,
                const AcceleratorOptions& options, Finish finish);
    ~MessagePort() override;

    /// For the messages that begin from now on. Until then it is zero.
    void set_key(const Bits& key) { new_key_ = key; }
    void write(std::span<const unsigned char> bytes, const sc_core::sc_time& delay);
    /// Keeps a writer until at most one block waits for the circuit.
    void hold(sc_core::sc_time& delay);
    /// Whether one or more whole blocks have been written.
    bool may_end() const { return newest_.size() == block_bytes(); }
    void end(const sc_core::sc_time& delay);
    void reset();

private:
    struct Pins;

    SC_HAS_PROCESS(MessagePort);
    std::size_t block_bytes() const { return core_->ports().stream.block.width / 8; }
    std::size_t waiting() const { return offers_.size() + (offer_.is_empty() ? 0 : 1); }
    bool needs_clock() const;
    void catch_up(const sc_core::sc_time& delay);
    void release_newest(bool is_last);
    void step();
    void drive_pins();
    /// One edge, whose clock ends `delay` from the time at which this returns.
    template <typename Exchange>
    void clock(const Exchange& exchange, const sc_core::sc_time& delay);
    void abandon();

    std::shared_ptr<Core> core_;
    sc_core::sc_time clock_period_;
    std::int64_t max_latency_cycles_;
    Finish finish_;

    std::optional<Bits> new_key_;
    Bits key_;
    /// Empty between messages.
    std::vector<unsigned char> newest_;
    /// What the circuit is offered, and what follows it.
    circuit::Offer offer_;
    std::deque<circuit::Offer> offers_;
    /// While a result is awaited.
    std::optional<sc_core::sc_time> end_time_;
    bool awaits_reset_ = false;
    bool has_timed_out_ = false;
    std::int64_t edges_waited_ = 0;
    /// The end of the next clock, unless that is on pins.
    sc_core::sc_time next_edge_;

    std::unique_ptr<Pins> pins_;
    sc_core::sc_event woken_;
    sc_core::sc_event clocked_;
};

}  // namespace gfsim::models
