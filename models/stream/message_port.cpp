#include "models/stream/message_port.hpp"

#include <limits>
#include <map>
#include <utility>

#include "models/clocked_core.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {

using sc_core::sc_time;

/// A stream's pins, as the engine of a driver in a thread. A step begins as the clock rises.
struct MessagePort::Pins {
    using Level = sc_core::sc_signal<bool>;

    Pins(const std::shared_ptr<Core>& core, const sc_time& period)
        : module("core", core),
          signals(module, *core),
          ports(core->ports()),
          high_time(period - sc_time::from_value(period.value() / 2)),
          driver(core->circuit().top(), *this) {
        module.stream->key_valid(key_valid);
        module.stream->key_ready(key_ready);
        module.stream->last(last);
        module.stream->ready(ready);
        module.stream->accept(accept);
    }

    void set_reset(bool high) { signals.rst = high; }
    void set_input(int port, const Bits& value) {
        signals.write_input(port == ports.operands[0].index ? 0 : 1, value);
    }
    void set_level(int port, bool high) { inputs.at(port)->write(high); }
    bool level(int port) const { return outputs.at(port)->read(); }
    void step() {
        signals.clk = true;
        sc_core::wait(high_time);
        signals.clk = false;
    }

    ClockedCore module;
    CoreSignals signals;
    const circuit::Ports& ports;
    Level key_valid{"key_valid"};
    Level key_ready{"key_ready"};
    Level last{"last"};
    Level ready{"ready"};
    Level accept{"accept"};
    std::map<int, Level*> inputs{{ports.load, &signals.start},
                                 {ports.stream.key_valid, &key_valid},
                                 {ports.stream.last, &last},
                                 {ports.stream.accept, &accept}};
    std::map<int, Level*> outputs{{ports.end, &signals.done},
                                  {ports.stream.key_ready, &key_ready},
                                  {ports.stream.ready, &ready}};
    sc_time high_time;
    circuit::Driver<Pins> driver;
};

MessagePort::MessagePort(const sc_core::sc_module_name& name, std::shared_ptr<Core> core,
                         const AcceleratorOptions& options, Finish finish)
    : sc_module(name),
      core_(std::move(core)),
      clock_period_(options.clock_period),
      max_latency_cycles_(
          options.max_latency_cycles.value_or(std::numeric_limits<std::int64_t>::max())),
      finish_(std::move(finish)),
      new_key_(Bits(core_->ports().stream.key.width)) {
    if (!options.pin_level) return;
    pins_ = std::make_unique<Pins>(core_, clock_period_);
    SC_THREAD(drive_pins);
    sensitive << woken_;
    dont_initialize();
}

MessagePort::~MessagePort() = default;

void MessagePort::write(std::span<const unsigned char> bytes, const sc_time& delay) {
    catch_up(delay);
    if (newest_.empty() && new_key_) {
        key_ = *new_key_;
        offers_.push_back({.key = std::exchange(new_key_, std::nullopt)});
    }
    for (const unsigned char byte : bytes) {
        if (may_end()) release_newest(false);
        newest_.push_back(byte);
    }
}

void MessagePort::hold(sc_time& delay) {
    if (pins_) {
        while (waiting() > 1 && may_wait()) wait(clocked_);
        return;
    }
    while (waiting() > 1) {
        delay = next_edge_ - now(*this);
        step();
    }
}

void MessagePort::end(const sc_time& delay) {
    catch_up(delay);
    release_newest(true);
    if (std::exchange(has_timed_out_, false))
        return finish_(std::nullopt, Bits(core_->outputs().front().width), delay);
    end_time_ = now(*this) + delay;
    while (!pins_ && end_time_) step();
}

void MessagePort::reset() {
    abandon();
    new_key_ = key_ = Bits(core_->ports().stream.key.width);
    newest_.clear();
    end_time_.reset();
    has_timed_out_ = false;
    if (!pins_) return core_->clock(false, true);
    awaits_reset_ = true;
    woken_.notify(sc_core::SC_ZERO_TIME);
}

// An open message keeps the clock running for as long as a product could take.
bool MessagePort::needs_clock() const {
    const bool may_work = !newest_.empty() && edges_waited_ < max_latency_cycles_;
    return waiting() > 0 || end_time_ || awaits_reset_ || may_work;
}

// Nobody can tell that the circuit is stepped only when it is written to.
void MessagePort::catch_up(const sc_time& delay) {
    const sc_time time = now(*this) + delay;
    while (!pins_ && needs_clock() && next_edge_ <= time) step();
    if (!needs_clock()) next_edge_ = time + clock_period_;
    if (waiting() == 0) edges_waited_ = 0;
    if (pins_) woken_.notify(delay);
}

void MessagePort::release_newest(bool is_last) {
    Bits block(core_->ports().stream.block.width);
    unpack(newest_, {&block, 1});
    newest_.clear();
    if (!has_timed_out_) offers_.push_back({.block = std::move(block), .is_last = is_last});
}

void MessagePort::step() {
    clock([&](bool resets) { core_->exchange(offer_, resets); }, next_edge_ - now(*this));
    next_edge_ += clock_period_;
}

// What to offer is decided as the clock rises, clear of the writes at its fall.
void MessagePort::drive_pins() {
    for (;; wait()) {
        while (needs_clock()) {
            wait(clock_period_ - pins_->high_time);
            clock([&](bool resets) { pins_->driver.exchange(offer_, resets); },
                  sc_core::SC_ZERO_TIME);
            clocked_.notify();
        }
    }
}

template <typename Exchange>
void MessagePort::clock(const Exchange& exchange, const sc_time& delay) {
    const bool times_out = edges_waited_++ > max_latency_cycles_;
    if (times_out) abandon();
    const bool resets = times_out || std::exchange(awaits_reset_, false);
    if (!resets && offer_.is_empty() && !offers_.empty()) {
        offer_ = std::move(offers_.front());
        offers_.pop_front();
        edges_waited_ = 0;
    }
    exchange(resets);

    if (!end_time_) {
        has_timed_out_ = has_timed_out_ || times_out;
    } else if (times_out || (waiting() == 0 && core_->done())) {
        const sc_time taken = now(*this) + delay - *end_time_;
        const auto edges = static_cast<std::int64_t>((taken.value() - 1) / clock_period_.value());
        end_time_.reset();
        finish_(times_out ? std::nullopt : std::optional(edges),
                pins_ ? pins_->signals.read_output(0) : core_->read_outputs().begin()->second,
                delay);
    }
}

// The reset that follows makes the circuit forget its key.
void MessagePort::abandon() {
    offer_ = {};
    offers_.clear();
    edges_waited_ = 0;
    if (!new_key_) new_key_ = key_;
}

}  // namespace gfsim::models
