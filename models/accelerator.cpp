// How the accelerator clocks its circuit, and interrupts. accelerator_access.cpp has the registers.

#include "models/accelerator.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "arch/bus_parameters.hpp"
#include "models/clocked_core.hpp"
#include "models/operation.hpp"
#include "models/stream/message_port.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {

using sc_core::sc_time;

/// The pins, for a driver in a thread.
struct PinEngine {
    CoreSignals& signals;
    sc_time low_time;
    sc_time high_time;
    /// A reset ends the wait for `done`.
    const bool& awaits_reset;

    void set_reset(bool high) { signals.rst = high; }
    void set_level(int /*port*/, bool high) { signals.start = high; }
    bool level(int /*port*/) const { return signals.done || awaits_reset; }
    void step() {
        sc_core::wait(low_time);
        signals.clk = true;
        sc_core::wait(high_time);
        signals.clk = false;
    }
};

namespace {

/// How the queues reach the circuit: through its pins, or directly.
struct PinSide {
    CoreSignals& signals;
    circuit::Driver<PinEngine>& driver;

    void set_input(int index, const Bits& value) { signals.write_input(index, value); }
    void edge(bool loads, bool resets) { driver.edge(loads, resets); }
    Bits output(int index) const { return signals.read_output(index); }
};

struct CoreSide {
    Core& core;

    void set_input(int index, const Bits& value) {
        core.engine().set_input(core.inputs()[index].index, value);
    }
    void edge(bool loads, bool resets) { core.clock(loads, resets); }
    Bits output(int index) const { return core.engine().output(core.outputs()[index].index); }
};

std::vector<Bits> buffers_for(const std::vector<registers::Entry>& entries) {
    std::vector<Bits> buffers;
    buffers.reserve(entries.size());
    for (const registers::Entry& entry : entries) buffers.emplace_back(entry.bits);
    return buffers;
}

AcceleratorOptions for_design(AcceleratorOptions options, const arch::Design& design) {
    if (arch::has_bus(design.platform)) options.has_queues = false;
    if (!options.max_latency_cycles) {
        options.max_latency_cycles = reference_for(design).max_latency_cycles;
    }
    return options;
}

}  // namespace

struct Accelerator::PinDrivers {
    std::optional<circuit::Driver<PinEngine>> of_buffers;
    std::optional<circuit::Driver<PinEngine>> of_queues;
};

Accelerator::Accelerator(const sc_core::sc_module_name& name, const arch::Design& design,
                         const AcceleratorOptions& options)
    : Accelerator(name, std::make_shared<Core>(design), for_design(options, design)) {}

Accelerator::Accelerator(const sc_core::sc_module_name& name, std::shared_ptr<Core> core,
                         const AcceleratorOptions& options)
    : Target(name),
      core_(std::move(core)),
      clock_period_(checked_period(options.clock_period)),
      max_latency_cycles_(
          options.max_latency_cycles.value_or(std::numeric_limits<std::int64_t>::max())),
      decoupled_(options.decoupled && !options.pin_level),
      is_pin_level_(options.pin_level),
      map_(register_map_of(core_->circuit().top())),
      operands_(buffers_for(map_.operands)),
      results_(buffers_for(map_.results)) {
    for (const Core::Port& port : core_->inputs()) {
        input_words_.push_back(core_->engine().input_words(port.index));
    }
    if (core_->circuit().top().protocol.interval_cycles && options.has_queues) {
        queues_ = std::make_unique<Queues>(*core_, options.queue_depth);
    }
    SC_METHOD(drive_interrupt);
    sensitive << interrupt_levels_.get_event();
    dont_initialize();
    if (core_->ports().is_stream()) {
        message_offset_ = offset_of(core_->ports().stream.block.name);
        const auto deliver = [this](auto latency, const Bits& result, const sc_time& delay) {
            results_.front() = result;
            finish(latency, delay);
        };
        message_ = std::make_unique<MessagePort>("message", core_, options, deliver);
    } else if (options.pin_level) {
        pins_ = std::make_unique<ClockedCore>("core", core_);
        signals_ = std::make_unique<CoreSignals>(*pins_, *core_);
        SC_THREAD(drive_pins);
        sensitive << started_;
        dont_initialize();
    }
}

Accelerator::~Accelerator() = default;

void Accelerator::end_of_elaboration() {
    interrupt_bound_ = interrupt.size() > 0;
}

// Nobody can tell that the circuit is stepped only when it is looked at.
[[gnu::noinline]] void Accelerator::run_queues_until(const sc_time& time) {
    for (; !pins_ && queues_->need_clock() && next_edge_ <= time; next_edge_ += clock_period_) {
        clock_queues(CoreSide{*core_});
    }
}

template <typename Side>
void Accelerator::clock_queues(Side side) {
    const std::optional<Queues::Entry> next = core_->may_load() ? queues_->take() : std::nullopt;
    for (int i = 0; i < operands_.size(); ++i)
        side.set_input(i, next ? (*next)[i] : Bits(operands_[i].width()));
    const bool times_out = edges_waited_++ > max_latency_cycles_;
    side.edge(next.has_value(), times_out);
    if (times_out) {
        queues_->abandon();
        ending_bit_ = registers::timed_out_bit;
        edges_waited_ = 0;
    } else if (const std::optional<std::int64_t> latency = core_->ending()) {
        Queues::Entry results;
        for (int i = 0; i < results_.size(); ++i) results.push_back(side.output(i));
        queues_->deliver(std::move(results));
        latency_cycles_ = *latency;
        edges_waited_ = 0;
    }
}

void Accelerator::start(const sc_time& delay) {
    schedule_interrupt(false, delay);
    if (!pins_ && !message_) return run_at_once(delay);
    busy_until_ = sc_core::sc_max_time();
    ending_bit_ = 0;
    message_ ? message_->end(delay) : started_.notify(delay);
}

void Accelerator::run_at_once(const sc_time& delay) {
    circuit::WordEngine& engine = core_->engine();
    core_->rest();
    for (std::size_t i = 0; i < input_words_.size(); ++i) {
        std::ranges::copy(operands_[i].words(), input_words_[i].begin());
    }
    core_->clock(true);
    for (std::size_t i = 0; i < input_words_.size(); ++i) {
        if (!core_->inputs()[i].is_held) std::ranges::fill(input_words_[i], 0);
    }
    const std::optional<std::int64_t> latency = core_->clock_until_done(max_latency_cycles_);
    for (int i = 0; i < results_.size(); ++i) {
        std::ranges::copy(engine.output_words(core_->outputs()[i].index),
                          results_[i].mutable_words().begin());
    }
    finish(latency, delay + clocks(latency.value_or(max_latency_cycles_) + 1, clock_period_));
}

// The core's clock is gated off between operations, so it sees the same edges in every style.
void Accelerator::drive_pins() {
    const sc_time low_time = sc_time::from_value(clock_period_.value() / 2);
    PinEngine engine{*signals_, low_time, clock_period_ - low_time, awaits_reset_};
    drivers_ = std::make_unique<PinDrivers>();
    auto& driver = drivers_->of_buffers.emplace(core_->circuit().top(), engine);
    for (;; wait()) {
        if (queues_ && queues_->need_clock()) {
            // What to load is decided as the clock rises, clear of the writes at its fall.
            PinEngine rising{*signals_, sc_core::SC_ZERO_TIME, engine.high_time, awaits_reset_};
            auto& stream = drivers_->of_queues.emplace(core_->circuit().top(), rising);
            while (queues_->need_clock() && !awaits_reset_) {
                wait(low_time);
                clock_queues(PinSide{*signals_, stream});
            }
        } else if (!awaits_reset_) {
            // The clocks that a circuit needs after `done` have passed during the transfers.
            engine.low_time = engine.high_time = sc_core::SC_ZERO_TIME;
            while (!driver.may_load()) driver.edge(false);
            engine.low_time = low_time;
            engine.high_time = clock_period_ - low_time;
            run_on_pins(driver);
        }
        if (awaits_reset_) {
            driver.reset();
            clear();
        }
    }
}

template <typename Driver>
void Accelerator::run_on_pins(Driver& driver) {
    for (int i = 0; i < operands_.size(); ++i) signals_->write_input(i, operands_[i]);
    driver.load();
    for (int i = 0; i < operands_.size(); ++i) {
        if (!core_->inputs()[i].is_held) signals_->write_input(i, Bits(operands_[i].width()));
    }
    const std::optional<std::int64_t> latency = driver.wait(max_latency_cycles_);
    if (awaits_reset_) return;
    for (int i = 0; i < results_.size(); ++i) results_[i] = signals_->read_output(i);
    finish(latency, sc_core::SC_ZERO_TIME);
}

void Accelerator::reset() {
    clear();
    if (message_) return message_->reset();
    if (!pins_) return core_->clock(false, true);
    awaits_reset_ = true;
    busy_until_ = sc_core::sc_max_time();
    started_.notify(sc_core::SC_ZERO_TIME);
}

void Accelerator::clear() {
    operands_ = buffers_for(map_.operands);
    results_ = buffers_for(map_.results);
    latency_cycles_ = 0;
    ending_bit_ = 0;
    busy_until_ = sc_core::SC_ZERO_TIME;
    awaits_reset_ = false;
    started_.cancel();
    edges_waited_ = 0;
    if (queues_) queues_->clear();
    interrupt_levels_.cancel_all();
    last_scheduled_level_ = true;
    schedule_interrupt(false, sc_core::SC_ZERO_TIME);
}

void Accelerator::finish(std::optional<std::int64_t> latency, const sc_time& delay) {
    latency_cycles_ = latency.value_or(max_latency_cycles_);
    ending_bit_ = latency ? registers::done_bit : registers::timed_out_bit;
    busy_until_ = now(*this) + delay;
    schedule_interrupt(true, delay);
}

void Accelerator::schedule_interrupt(bool level, const sc_time& delay) {
    // The queue holds pointers.
    static constexpr bool high = true;
    static constexpr bool low = false;
    if (!interrupt_bound_ || std::exchange(last_scheduled_level_, level) == level) return;
    interrupt_levels_.notify(level ? high : low, delay);
}

void Accelerator::drive_interrupt() {
    while (const bool* level = interrupt_levels_.get_next_transaction()) interrupt->write(*level);
}

}  // namespace gfsim::models
