// How the accelerator answers accesses to its registers.

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "models/accelerator.hpp"
#include "models/enabled_bytes.hpp"
#include "models/stream/message_port.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {
namespace {

using registers::Kind;
using sc_core::sc_time;

static_assert(std::endian::native == std::endian::little,
              "registers are copied as they are stored");

std::size_t page_index(std::uint64_t address, std::uint64_t first_page) {
    return (address - first_page) / registers::page_bytes;
}

}  // namespace

std::uint64_t Accelerator::offset_of(std::string_view port) const {
    std::vector<std::string> names;
    for (const auto* entries : {&map_.operands, &map_.results}) {
        for (const registers::Entry& entry : *entries) {
            if (entry.name == port) return entry.offset;
            names.push_back(entry.name);
        }
    }
    throw BadInput(unknown_name("port", port, names));
}

[[gnu::hot, gnu::flatten]] void Accelerator::b_transport(Payload& payload, sc_time& delay) {
    if (!decoupled_) catch_up(delay);
    if (queues_) [[unlikely]]
        run_queues_until(now(*this) + delay);
    payload.set_response_status(serve(payload, delay));
    if (is_message(payload.get_address())) [[unlikely]]
        message_->hold(delay);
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
    } else if (payload.is_write() && reg.kind == Kind::operand) {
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
    if (is_pin_level_ && busy_after(delay) && may_wait()) wait(sc_core::SC_ZERO_TIME);
}

inline tlm::tlm_response_status Accelerator::serve(const Payload& payload, const sc_time& delay) {
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return access({payload, 0}, false, delay);
    const unsigned length = payload.get_data_length();
    if (length == 0 || (payload.get_streaming_width() < length &&
                        !(payload.is_write() && is_message(payload.get_address()))))
        return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() == nullptr) [[likely]] {
        return access({payload, length}, payload.is_write(), delay);
    }
    const std::span enables(payload.get_byte_enable_ptr(), payload.get_byte_enable_length());
    if (enables.empty()) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    return access({payload, length, enables}, payload.is_write(), delay);
}

inline tlm::tlm_response_status Accelerator::access(const EnabledBytes& bytes, bool is_write,
                                                    const sc_time& delay) {
    if (is_write && is_message(bytes.address())) [[unlikely]]
        return write_message(bytes, delay);
    const Register reg = decode(bytes.address());
    if (reg.bytes.empty()) return access_queue(bytes, is_write, delay);
    if (bytes.data().size() > reg.bytes.size()) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (bytes.data().empty()) return tlm::TLM_OK_RESPONSE;
    return is_write ? write(reg, bytes, delay) : read(reg, bytes, delay);
}

inline Accelerator::Register Accelerator::decode(std::uint64_t address) {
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
    const bool busy = busy_after(delay);
    if (busy && !is_readable_while_busy(reg.kind)) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (reg.kind == Kind::result) schedule_interrupt(false, delay);
    status_ = busy ? registers::busy_bit : ending_bit_;
    static constexpr std::array<unsigned char, registers::page_bytes> zeros{};
    const bool is_secret =
        reg.kind == Kind::operand &&
        map_.operands[page_index(bytes.address(), registers::operand(0))].is_secret;
    bytes.read_from(is_secret ? zeros.data() : reg.bytes.data());
    return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Accelerator::write(const Register& reg, const EnabledBytes& bytes,
                                            const sc_time& delay) {
    if (!is_writable(reg.kind)) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (busy_after(delay)) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (reg.kind == Kind::operand) {
        store_operand(reg, bytes);
    } else if (bytes.address() == registers::control) {
        const unsigned char command = bytes.data().front();
        if (message_ && (command & registers::start_bit) != 0 && !message_->may_end())
            return tlm::TLM_GENERIC_ERROR_RESPONSE;
        if ((command & registers::acknowledge_bit) != 0) schedule_interrupt(false, delay);
        if ((command & registers::start_bit) != 0) start(delay);
    }
    return tlm::TLM_OK_RESPONSE;
}

// The buffer has no flip-flops above the port's width.
void Accelerator::store_operand(const Register& reg, const EnabledBytes& bytes) {
    bytes.write_to(reg.bytes.data());
    Bits& operand = operands_[page_index(bytes.address(), registers::operand(0))];
    if (message_ && !is_message(bytes.address()))
        message_->set_key(operand.resized(operand.width()));
    const std::size_t end_bit = 8 * (bytes.address() % registers::page_bytes + bytes.data().size());
    const std::size_t excess_bits = end_bit - std::min<std::size_t>(end_bit, operand.width());
    // Reading the buffer back would wait for the copy, so the payload says whether to.
    if (excess_bits < 8 && bytes.data().back() >> (8 - excess_bits) == 0) return;
    operand.mutable_words().back() &= ~std::uint64_t{0} >> (-operand.width() & 63);
}

bool Accelerator::is_message(std::uint64_t address) const {
    return message_ && address - message_offset_ < core_->ports().stream.block.width / 8;
}

[[gnu::noinline]] tlm::tlm_response_status Accelerator::write_message(const EnabledBytes& bytes,
                                                                      const sc_time& delay) {
    if (busy_after(delay)) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (bytes.has_gaps()) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    if (!bytes.data().empty()) message_->write(bytes.data(), delay);
    return tlm::TLM_OK_RESPONSE;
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

}  // namespace gfsim::models
