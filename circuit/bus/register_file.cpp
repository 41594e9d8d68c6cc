#include "circuit/bus/register_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/integers.hpp"
#include "circuit/operations.hpp"

namespace gfsim::circuit {
namespace {

using registers::Entry;
using registers::Kind;

/// The bits [from, to) of an address, or a zero if there are none.
Word address_field(Word address, int from, int to) {
    return to > from ? address.slice(from, to - from) : address.builder().zeros(1);
}

/// A register's offset is a multiple of a power of two that holds it.
Word lies_in(Word address, const Entry& entry) {
    const int low = std::countr_zero(static_cast<unsigned>(entry.bytes()));
    const int high = ceil_log2(entry.bytes());
    const Word is_near =
        equals(address_field(address, high, address.width()), entry.offset >> high);
    if (low == high) return is_near;
    return is_near & less_than(address_field(address, low, high),
                               address.builder().constant(high - low, entry.bytes() >> low));
}

/// High in the clock after `value`.
Word flag_after(const std::string& name, Word value) {
    return value.builder().reg(name, 1).reset_to(0).next(value);
}

/// The reads or the writes. What the first clock of an access finds out goes into flip-flops, so
/// that no path has both the decoder and the fan-out to a buffer.
class Decoder {
public:
    /// An access that `moves` no byte succeeds at any register, and does nothing.
    Decoder(const BusInterface& bus, bool is_write, const RegisterRequests::Access& access,
            Word moves, Word is_running)
        : data_bytes_(bus.data_bytes()) {
        Builder& c = moves.builder();
        const Section section(c, "decoder", Role::support);
        const std::string side = is_write ? "write" : "read";
        std::vector<Word> is_fine;
        std::uint64_t used_bytes = 0;  // of any page
        for (const Entry& entry : bus.map.entries()) {
            Word is_allowed = ~is_running;
            if (is_write && !is_writable(entry.kind)) is_allowed = c.zeros(1);
            if (!is_write && is_readable_while_busy(entry.kind)) is_allowed = c.ones(1);
            begins_[entry.offset] = access.begins & lies_in(access.address, entry);
            const Word is_meant = flag_after(side + "s_" + entry.label(), begins_[entry.offset]);
            selects_[entry.offset] = is_meant & is_allowed;
            is_fine.push_back(is_meant & (is_allowed | ~moves));
            used_bytes = std::max(used_bytes, entry.offset % registers::page_bytes + entry.bytes());
        }
        is_refused_ = flag_after(side + "s", access.begins) & ~either(is_fine);
        const Word word =
            address_field(access.address, ceil_log2(data_bytes_), ceil_log2(used_bytes));
        for (int i = 0; i < used_bytes / data_bytes_; ++i)
            is_word_.push_back(c.reg(fmt::format("{}_word_{}", side, i), 1).next(equals(word, i)));
    }

    /// In the first clock of an access to the register, allowed or not.
    Word begins(std::uint64_t offset) const { return begins_.at(offset); }

    // In the second clock.

    Word is_refused() const { return is_refused_; }
    Word selects(const Entry& entry) const { return selects_.at(entry.offset); }
    /// Whether the address is that of this word of the bus within the register.
    Word is_word(const Entry& entry, int index) const {
        return is_word_.at(entry.offset % registers::page_bytes / data_bytes_ + index);
    }

private:
    int data_bytes_;
    /// By offset.
    std::map<std::uint64_t, Word> begins_;
    std::map<std::uint64_t, Word> selects_;
    Word is_refused_;
    /// For each word of the bus within a page.
    std::vector<Word> is_word_;
};

class RegisterFile {
public:
    RegisterFile(Builder& c, const BlockPtr& core, const BusInterface& bus,
                 const RegisterRequests& requests)
        : c_(c),
          bus_(bus),
          requests_(requests),
          core_(c.instantiate("core", core)),
          reset_(c.add({Op::reset, 1}, {}, 0)),
          running_(c.reg("running", 1)),
          writes_(bus, true, requests.write, any(requests.write_strobes), running_),
          reads_(bus, false, requests.read, c.ones(1), running_) {
        add_operands();
        add_control(core->protocol);
        add_results();
        add_reads();
    }

    RegisterAnswers answers() const {
        return {writes_.is_refused(), reads_.is_refused(), read_data_};
    }

private:
    /// A reset writes zeros to every byte, which spares a gate for each bit.
    void add_operands() {
        const Section section(c_, "operands", Role::support);
        const Word data = times(~reset_, requests_.write_data);
        for (const Entry& entry : bus_.map.operands) {
            const Word is_selected = writes_.selects(entry);
            std::vector<Word> bytes;
            for (int i = 0; 8 * i < entry.bits; ++i) {
                const int lane = i % bus_.data_bytes();
                const int width = std::min(8, entry.bits - 8 * i);
                const Word is_written = (is_selected & requests_.write_strobes[lane]) &
                                        writes_.is_word(entry, i / bus_.data_bytes());
                bytes.push_back(c_.reg(fmt::format("{}_byte_{}", entry.label(), i), width)
                                    .when(is_written | reset_, data.slice(8 * lane, width)));
            }
            const Word value = concat(bytes);
            core_.connect(entry.name, value);
            if (!entry.is_secret) contents_[entry.offset] = value;
        }
    }

    /// In the first clock of a write to the control register that sets this bit.
    Word commands(std::uint64_t bit) const {
        const Word word = address_field(requests_.write.address, ceil_log2(bus_.data_bytes()), 3);
        return writes_.begins(registers::control) & (is_zero(word) & requests_.write_strobes[0] &
                                                     requests_.write_data[std::countr_zero(bit)]);
    }

    void add_control(const Protocol& protocol) {
        const Register start = c_.reg("start", 1);
        start_ = start;
        // In a reset the core loads zeros over its own copy of a secret.
        const bool has_secret = std::ranges::any_of(bus_.map.operands, &Entry::is_secret);
        core_.connect(protocol.load, has_secret ? start_ | reset_ : start_);

        const Word done = core_[protocol.end];
        const Register count =
            c_.reg("latency", std::bit_width(static_cast<std::uint64_t>(bus_.max_latency_cycles)));
        const Word stops =
            done | flag_after("expired", running_ & equals(count, bus_.max_latency_cycles - 1));
        const Word goes_on = running_ & ~stops;
        const Word is_busy = start_ | running_;
        ends_ = (running_ & stops).named("ends");
        const Word runs_next = start_ | goes_on;
        running_.reset_to(0).next(runs_next);
        start.reset_to(0).next(commands(registers::start_bit) & ~runs_next);
        contents_[registers::latency] =
            count.reset_to(0).when(start_, 0).when(goes_on, increment(count));

        const auto bit = [&](Word level, std::uint64_t mask) {
            return place(level, std::countr_zero(mask), 8);
        };
        const auto ended = [&](const std::string& name, Word how) {
            return c_.reg(name, 1).reset_to(0).when(ends_, how) & ~is_busy;
        };
        contents_[registers::status] = either(
            {bit(is_busy, registers::busy_bit), bit(ended("was_done", done), registers::done_bit),
             bit(ended("timed_out", ~done), registers::timed_out_bit)});
    }

    void add_results() {
        const Section section(c_, "results", Role::support);
        for (const Entry& entry : bus_.map.results) {
            contents_[entry.offset] =
                c_.reg(entry.label(), entry.bits).reset_to(0).when(ends_, core_[entry.name]);
        }
    }

    /// A register without contents reads as zero: no wire leads from a secret to the bus.
    void add_reads() {
        std::vector<Word> lowers_irq{
            start_, flag_after("acknowledge", commands(registers::acknowledge_bit)) & ~running_};
        std::vector<Word> words;
        for (const Entry& entry : bus_.map.entries()) {
            if (!contents_.contains(entry.offset)) continue;
            const Section section(c_, "reads", Role::support);
            const Word value = contents_.at(entry.offset);
            const Word is_selected = reads_.selects(entry);
            for (int i = 0; i * bus_.data_bits < value.width(); ++i) {
                words.push_back(times(is_selected & reads_.is_word(entry, i),
                                      place(value, -i * bus_.data_bits, bus_.data_bits)));
            }
            if (entry.kind == Kind::result) lowers_irq.push_back(is_selected);
        }
        c_.output("irq",
                  c_.reg("interrupt", 1).reset_to(0).when(either(lowers_irq), 0).when(ends_, 1));
        const Section section(c_, "reads", Role::support);
        read_data_ = either(words).named("read_data");
    }

    Builder& c_;
    const BusInterface& bus_;
    const RegisterRequests& requests_;
    Child core_;
    Word reset_;
    /// From the edge that loads the core to the one that fills the results.
    Register running_;
    Decoder writes_;
    Decoder reads_;
    /// By offset.
    std::map<std::uint64_t, Word> contents_;
    Word start_;
    Word ends_;
    Word read_data_;
};

}  // namespace

RegisterAnswers add_register_file(Builder& c, const BlockPtr& core, const BusInterface& bus,
                                  const RegisterRequests& requests) {
    const Section section(c, "control", Role::support);
    return RegisterFile(c, core, bus, requests).answers();
}

}  // namespace gfsim::circuit
