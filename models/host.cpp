#include "models/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "base/integers.hpp"
#include "models/register_map.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {
namespace {

std::uint64_t base_address(int instance) {
    return instance * registers::span_bytes;
}

}  // namespace

Host::Host(const sc_core::sc_module_name& name, const Platform& platform,
           const sc_core::sc_time& clock_period)
    : sc_module(name),
      interrupts("interrupt", platform.timing == Timing::loosely_timed ? 0 : platform.cores.size()),
      workload_(*platform.workload),
      timing_(platform.timing),
      clock_period_(checked_period(clock_period)),
      max_latency_cycles_(platform.max_latency_cycles),
      jobs_(platform.cores.size()),
      streaming_(platform.streaming),
      operand_bytes_(packed_bytes(platform.cores.at(0)->inputs())),
      result_bytes_(packed_bytes(platform.cores.at(0)->outputs())) {
    for (const Core::Port& output : platform.cores.at(0)->outputs()) {
        results_.emplace_back(output.width);
    }
    if (const circuit::Ports& ports = platform.cores.at(0)->ports(); ports.is_stream()) {
        message_operand_ = ports.operands.front().index == ports.stream.block.index ? 0 : 1;
        block_bits_ = ports.stream.block.width;
    }
    SC_THREAD(run);
    // The workload's reference runs on this stack, and a user's may be deep.
    set_stack_size(8 << 20);
}

void Host::require_finished() const {
    if (error_) std::rethrow_exception(error_);
    if (!finished_) throw std::logic_error("the simulation ended while the host was waiting");
}

// SystemC would turn an exception into a report of its own, and lose its type.
void Host::run() {
    try {
        streaming_ ? stream_workload(*streaming_) : run_workload();
        finished_ = true;
    } catch (const sc_core::sc_unwind_exception&) {
        throw;
    } catch (...) {
        error_ = std::current_exception();
    }
}

[[gnu::hot, gnu::flatten]] void Host::run_workload() {
    for (bool any_running = true; any_running;) {
        any_running = false;
        for (int instance = 0; instance < jobs_.size(); ++instance) {
            if (jobs_[instance].running) collect(instance);
            if (const auto* operands = workload_.next_operands()) launch(instance, *operands);
            any_running = any_running || jobs_[instance].running;
        }
    }
    wait(ahead_);
}

void Host::launch(int instance, const std::vector<Bits>& operands) {
    const std::uint64_t base = base_address(instance);
    const sc_core::sc_time begin = local_time();
    for (int i = 0; i < operands.size(); ++i) {
        if (i == message_operand_) continue;
        // TLM has one data pointer for both directions; a target does not change what is written.
        auto* words = const_cast<std::uint64_t*>(operands[i].words().data());
        transfer(tlm::TLM_WRITE_COMMAND, base + registers::operand(i), words, operands[i].width());
    }
    if (message_operand_ >= 0) write_message(base, operands[message_operand_]);
    unsigned char command = registers::start_bit;
    transfer(tlm::TLM_WRITE_COMMAND, base + registers::control, &command, 8);
    jobs_[instance] = {true, begin, local_time()};
}

// A block at a time, so that the bus and the circuit work side by side.
[[gnu::noinline]] void Host::write_message(std::uint64_t base, const Bits& message) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(message.words().data());
    packed_.assign(bytes, bytes + message.width() / 8);
    for (std::size_t first = 0; first < packed_.size(); first += block_bits_ / 8) {
        transfer(tlm::TLM_WRITE_COMMAND, base + registers::operand(message_operand_),
                 &packed_[first], block_bits_);
    }
}

void Host::collect(int instance) {
    const std::uint64_t base = base_address(instance);
    Job& job = jobs_[instance];
    if (timing_ != Timing::loosely_timed && !interrupts[instance].read()) {
        wait(interrupts[instance].posedge_event());
    }
    const auto latency = static_cast<std::int64_t>(peek(base + registers::latency));
    if (timing_ == Timing::loosely_timed) {
        const sc_core::sc_time end = job.start + clocks(latency + 1, clock_period_);
        if (end > local_time()) ahead_ = end - now(*this);
    }
    // A timeout gives exactly the limit as the latency, so only then need the status be asked.
    const bool done = latency < max_latency_cycles_ ||
                      (peek(base + registers::status) & registers::done_bit) != 0;
    for (int i = 0; i < results_.size(); ++i) {
        transfer(tlm::TLM_READ_COMMAND, base + registers::result(i),
                 results_[i].mutable_words().data(), results_[i].width());
    }
    job.running = false;
    workload_.complete({instance, results_, done ? std::optional(latency) : std::nullopt,
                        cycles(job.begin), cycles(local_time()), cycles(bus_time_)});
}

void Host::stream_workload(const Streaming& streaming) {
    std::deque<Batch> in_flight;
    for (int instance = 0;;) {
        const bool has_room = in_flight.size() < streaming.batches * jobs_.size();
        if (const std::optional<Batch> batch =
                has_room ? write_batch(instance, streaming) : std::nullopt) {
            in_flight.push_back(*batch);
            instance = (instance + 1) % static_cast<int>(jobs_.size());
        } else if (in_flight.empty()) {
            break;
        } else {
            read_batch(in_flight.front());
            in_flight.pop_front();
        }
    }
    wait(ahead_);
}

std::optional<Host::Batch> Host::write_batch(int instance, const Streaming& streaming) {
    Batch batch{instance, 0, local_time()};
    packed_.clear();
    for (; batch.operations < streaming.batch; ++batch.operations) {
        const std::vector<Bits>* operands = workload_.next_operands();
        if (operands == nullptr) break;
        packed_.resize(packed_.size() + operand_bytes_);
        pack(*operands, std::span(packed_).last(operand_bytes_));
    }
    if (batch.operations == 0) return std::nullopt;
    transfer(tlm::TLM_WRITE_COMMAND, base_address(instance) + registers::operand_queue,
             packed_.data(), 8 * batch.operations * operand_bytes_);

    // The latency is fixed, so the host need not poll. A read that came too early would fail.
    sc_core::sc_time& start = jobs_[instance].start;
    start = std::max(start, local_time()) +
            clocks(batch.operations * streaming.interval_cycles, clock_period_);
    batch.ready =
        start + clocks(streaming.latency_cycles + 1 - streaming.interval_cycles, clock_period_);
    return batch;
}

void Host::read_batch(const Batch& batch) {
    if (batch.ready > local_time()) ahead_ = batch.ready - now(*this);
    if (timing_ != Timing::loosely_timed) wait(std::exchange(ahead_, sc_core::SC_ZERO_TIME));
    const std::uint64_t base = base_address(batch.instance);
    packed_.resize(std::size_t{1} * batch.operations * result_bytes_);
    transfer(tlm::TLM_READ_COMMAND, base + registers::result_queue, packed_.data(),
             8 * batch.operations * result_bytes_);
    const auto latency = static_cast<std::int64_t>(peek(base + registers::latency));
    for (std::size_t first = 0; first < packed_.size(); first += result_bytes_) {
        unpack(std::span(packed_).subspan(first), results_);
        workload_.complete({batch.instance, results_, latency, cycles(batch.begin),
                            cycles(local_time()), cycles(bus_time_)});
    }
}

void Host::transfer(tlm::tlm_command command, std::uint64_t address, void* data, int bits) {
    Payload& payload = payload_.prepare(command, address, data, ceil_div(bits, 8));
    const sc_core::sc_time begin = local_time();
    if (timing_ == Timing::approximately_timed) {
        port.exchange(payload);
    } else {
        port.b_transport(payload, ahead_);
    }
    if (timing_ == Timing::clocked && ahead_ != sc_core::SC_ZERO_TIME) {
        wait(std::exchange(ahead_, sc_core::SC_ZERO_TIME));
    }
    bus_time_ += local_time() - begin;
    if (payload.is_response_error()) {
        throw std::logic_error(fmt::format("the access to address {:#x} got {}", address,
                                           payload.get_response_string()));
    }
}

std::uint64_t Host::peek(std::uint64_t address) {
    std::uint64_t value = 0;
    port.transport_dbg(payload_.prepare(tlm::TLM_READ_COMMAND, address, &value, sizeof value));
    return value;
}

std::int64_t Host::cycles(const sc_core::sc_time& time) const {
    return static_cast<std::int64_t>(time.value() / clock_period_.value());
}

}  // namespace gfsim::models
