#include "models/host.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "base/integers.hpp"
#include "models/register_map.hpp"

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
      jobs_(platform.cores.size()) {
    for (const Core::Port& output : platform.cores.at(0)->outputs()) {
        results_.emplace_back(output.width);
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
        run_workload();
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
        // TLM has one data pointer for both directions; a target does not change what is written.
        auto* words = const_cast<std::uint64_t*>(operands[i].words().data());
        transfer(tlm::TLM_WRITE_COMMAND, base + registers::operand(i), words, operands[i].width());
    }
    unsigned char command = registers::start_bit;
    transfer(tlm::TLM_WRITE_COMMAND, base + registers::control, &command, 8);
    jobs_[instance] = {true, begin, local_time()};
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
