#include "models/accelerator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "models/clocked_core.hpp"
#include "models/enabled_bytes.hpp"
#include "models/operation.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {
namespace {

using sc_core::sc_time;

static_assert(std::endian::native == std::endian::little,
              "registers are copied as they are stored");

std::vector<Bits> buffers_for(const Core& core, const std::vector<Core::Port>& ports) {
    std::vector<Bits> buffers;
    for (const Core::Port& port : ports) {
        if (port.width > 8 * registers::page_bytes ||
            registers::operand(static_cast<int>(buffers.size())) >= registers::result(0)) {
            throw CircuitError(fmt::format("block '{}': port '{}' does not fit the register map",
                                           core.circuit().top().name, port.name));
        }
        buffers.emplace_back(port.width);
    }
    return buffers;
}

AcceleratorOptions with_bound(AcceleratorOptions options, const arch::Design& design) {
    if (!options.max_latency_cycles) {
        options.max_latency_cycles = reference_for(design).max_latency_cycles;
    }
    return options;
}

std::size_t page_index(std::uint64_t address, std::uint64_t first_page) {
    return (address - first_page) / registers::page_bytes;
}

}  // namespace

/// The pins, for a driver in a thread.
struct PinEngine {
    CoreSignals& signals;
    sc_time low_time;
    sc_time high_time;

    void set_reset(bool high) { signals.rst = high; }
    void set_level(int /*port*/, bool high) { signals.start = high; }
    bool level(int /*port*/) const { return signals.done; }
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

bool may_wait() {
    return sc_core::sc_get_status() == sc_core::SC_RUNNING &&
           sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_;
}

}  // namespace

struct Accelerator::PinDrivers {
    std::optional<circuit::Driver<PinEngine>> of_buffers;
    std::optional<circuit::Driver<PinEngine>> of_queues;
};

Accelerator::Accelerator(const sc_core::sc_module_name& name, const arch::Design& design,
                         const AcceleratorOptions& options)
    : Accelerator(name, std::make_shared<Core>(design), with_bound(options, design)) {}

Accelerator::Accelerator(const sc_core::sc_module_name& name, std::shared_ptr<Core> core,
                         const AcceleratorOptions& options)
    : Target(name),
      core_(std::move(core)),
      clock_period_(checked_period(options.clock_period)),
      max_latency_cycles_(
          options.max_latency_cycles.value_or(std::numeric_limits<std::int64_t>::max())),
      decoupled_(options.decoupled && !options.pin_level),
      operands_(buffers_for(*core_, core_->inputs())),
      results_(buffers_for(*core_, core_->outputs())) {
    for (const Core::Port& port : core_->inputs()) {
        input_words_.push_back(core_->engine().input_words(port.index));
    }
    if (core_->circuit().top().protocol.interval_cycles) {
        queues_ = std::make_unique<Queues>(*core_, options.queue_depth);
    }
    SC_METHOD(drive_interrupt);
    sensitive << interrupt_levels_.get_event();
    dont_initialize();
    if (options.pin_level) {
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

std::uint64_t Accelerator::offset_of(std::string_view port) const {
    std::vector<std::string> names;
    for (const bool operands : {true, false}) {
        const std::vector<Core::Port>& ports = operands ? core_->inputs() : core_->outputs();
        for (int i = 0; i < ports.size(); ++i) {
            if (ports[i].name == port)
                return operands ? registers::operand(i) : registers::result(i);
            names.push_back(ports[i].name);
        }
    }
    throw BadInput(unknown_name("port", port, names));
}

[[gnu::hot, gnu::flatten]] void Accelerator::b_transport(Payload& payload, sc_time& delay) {
    if (!decoupled_) catch_up(delay);
    if (queues_) [[unlikely]]
        run_queues_until(now(*this) + delay);
    payload.set_response_status(serve(payload, delay));
}

unsigned Accelerator::transport_dbg(Payload& payload) {
    if (queues_) run_queues_until(now(*this));
    const Register reg = decode(payload.get_address());
    const std::size_t length = std::min<std::size_t>(payload.get_data_length(), reg.bytes.size());
    if (length == 0) return 0;
    const EnabledBytes bytes(payload, length);
    if (payload.is_read()) {
        status_ = ending_bit_ | (busy_after(sc_core::SC_ZERO_TIME) ? registers::busy_bit : 0);
        bytes.read_from(reg.bytes.data());
    } else if (payload.is_write() && reg.kind == Register::Kind::operand) {
        store_operand(reg, bytes);
    } else {
        return 0;
    }
    return length;
}

// Until the annotated time, the pins or another initiator may change what the access finds.
[[gnu::noinline]] void Accelerator::catch_up(sc_time& delay) {
    if (delay != sc_core::SC_ZERO_TIME && may_wait())
        wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    // An operation that ends at this very time comes first, whichever thread SystemC woke first.
    if (pins_ && busy_after(delay) && may_wait()) wait(sc_core::SC_ZERO_TIME);
}

inline tlm::tlm_response_status Accelerator::serve(const Payload& payload, const sc_time& delay) {
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return access({payload, 0}, false, delay);
    const unsigned length = payload.get_data_length();
    if (length == 0 || payload.get_streaming_width() < length) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() == nullptr) [[likely]] {
        return access({payload, length}, payload.is_write(), delay);
    }
    const std::span enables(payload.get_byte_enable_ptr(), payload.get_byte_enable_length());
    if (enables.empty()) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    return access({payload, length, enables}, payload.is_write(), delay);
}

inline tlm::tlm_response_status Accelerator::access(const EnabledBytes& bytes, bool is_write,
                                                    const sc_time& delay) {
    const Register reg = decode(bytes.address());
    if (reg.bytes.empty()) return access_queue(bytes, is_write, delay);
    if (bytes.data().size() > reg.bytes.size()) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (bytes.data().empty()) return tlm::TLM_OK_RESPONSE;
    return is_write ? write(reg, bytes, delay) : read(reg, bytes, delay);
}

inline Accelerator::Register Accelerator::decode(std::uint64_t address) {
    using Kind = Register::Kind;
    const auto within = [](Kind kind, std::span<std::uint64_t> words, std::uint64_t offset) {
        const std::span bytes(reinterpret_cast<unsigned char*>(words.data()), words.size_bytes());
        return Register{kind, bytes.subspan(std::min<std::size_t>(offset, bytes.size()))};
    };
    const std::uint64_t offset = address % registers::page_bytes;
    if (const std::size_t i = page_index(address, registers::operand(0)); i < operands_.size()) {
        return within(Kind::operand, operands_[i].mutable_words(), offset);
    }
    if (const std::size_t i = page_index(address, registers::result(0)); i < results_.size()) {
        return within(Kind::result, results_[i].mutable_words(), offset);
    }
    switch (address - address % 8) {
    case registers::control:
        return within(Kind::control, {&control_, 1}, address % 8);
    case registers::status:
        return within(Kind::status, {&status_, 1}, address % 8);
    case registers::latency:
        return within(Kind::latency, {&latency_cycles_, 1}, address % 8);
    case registers::queue_status:
        if (!queues_) return {};
        queue_status_ = queues_->status();
        return within(Kind::queue_status, {&queue_status_, 1}, address % 8);
    default:
        return {};
    }
}

tlm::tlm_response_status Accelerator::read(const Register& reg, const EnabledBytes& bytes,
                                           const sc_time& delay) {
    using Kind = Register::Kind;
    const bool busy = busy_after(delay);
    if (busy && (reg.kind == Kind::result || reg.kind == Kind::latency)) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    if (reg.kind == Kind::result) schedule_interrupt(false, delay);
    status_ = busy ? registers::busy_bit : ending_bit_;
    bytes.read_from(reg.bytes.data());
    return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Accelerator::write(const Register& reg, const EnabledBytes& bytes,
                                            const sc_time& delay) {
    using Kind = Register::Kind;
    if (reg.kind != Kind::operand && reg.kind != Kind::control) {
        return tlm::TLM_COMMAND_ERROR_RESPONSE;
    }
    if (busy_after(delay)) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (reg.kind == Kind::operand) {
        store_operand(reg, bytes);
    } else if (bytes.address() == registers::control) {
        const unsigned char command = bytes.data().front();
        if ((command & registers::acknowledge_bit) != 0) schedule_interrupt(false, delay);
        if ((command & registers::start_bit) != 0) start(delay);
    }
    return tlm::TLM_OK_RESPONSE;
}

// The buffer has no flip-flops above the port's width.
void Accelerator::store_operand(const Register& reg, const EnabledBytes& bytes) {
    bytes.write_to(reg.bytes.data());
    Bits& operand = operands_[page_index(bytes.address(), registers::operand(0))];
    const std::size_t end_bit = 8 * (bytes.address() % registers::page_bytes + bytes.data().size());
    const std::size_t excess_bits = end_bit - std::min<std::size_t>(end_bit, operand.width());
    // Reading the buffer back would wait for the copy, so the payload says whether to.
    if (excess_bits < 8 && bytes.data().back() >> (8 - excess_bits) == 0) return;
    operand.mutable_words().back() &= ~std::uint64_t{0} >> (-operand.width() & 63);
}

bool Accelerator::busy_after(const sc_time& delay) const {
    return now(*this) + delay < busy_until_ || (queues_ && queues_->need_clock());
}

[[gnu::noinline]] tlm::tlm_response_status Accelerator::access_queue(const EnabledBytes& bytes,
                                                                     bool is_write,
                                                                     const sc_time& delay) {
    const bool is_operands = bytes.address() == registers::operand_queue;
    if (!queues_ || (!is_operands && bytes.address() != registers::result_queue)) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (bytes.data().empty()) return tlm::TLM_OK_RESPONSE;
    if (is_write != is_operands) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (bytes.has_gaps()) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    if (bytes.data().size() % (is_write ? queues_->operand_bytes() : queues_->result_bytes()) !=
        0) {
        return tlm::TLM_BURST_ERROR_RESPONSE;
    }
    if (!is_write)
        return queues_->read(bytes.data()) ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;

    const bool was_idle = !queues_->need_clock();
    if ((was_idle && busy_after(delay)) || !queues_->write(bytes.data()))
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (was_idle) {
        ending_bit_ = 0;
        next_edge_ = now(*this) + delay + clock_period_;
        if (pins_) started_.notify(delay);
    }
    return tlm::TLM_OK_RESPONSE;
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
    if (pins_) {
        busy_until_ = sc_core::sc_max_time();
        ending_bit_ = 0;
        started_.notify(delay);
    } else {
        run_at_once(delay);
    }
}

void Accelerator::run_at_once(const sc_time& delay) {
    circuit::WordEngine& engine = core_->engine();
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
    PinEngine engine{*signals_, low_time, clock_period_ - low_time};
    drivers_ = std::make_unique<PinDrivers>();
    auto& driver = drivers_->of_buffers.emplace(core_->circuit().top(), engine);
    for (;; wait()) {
        if (queues_ && queues_->need_clock()) {
            // What to load is decided as the clock rises, clear of the writes at its fall.
            PinEngine rising{*signals_, sc_core::SC_ZERO_TIME, engine.high_time};
            auto& stream = drivers_->of_queues.emplace(core_->circuit().top(), rising);
            while (queues_->need_clock()) {
                wait(low_time);
                clock_queues(PinSide{*signals_, stream});
            }
            continue;
        }
        for (int i = 0; i < operands_.size(); ++i) signals_->write_input(i, operands_[i]);
        driver.load();
        for (int i = 0; i < operands_.size(); ++i) {
            if (!core_->inputs()[i].is_held) signals_->write_input(i, Bits(operands_[i].width()));
        }
        const std::optional<std::int64_t> latency = driver.wait(max_latency_cycles_);
        for (int i = 0; i < results_.size(); ++i) results_[i] = signals_->read_output(i);
        finish(latency, sc_core::SC_ZERO_TIME);
    }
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
