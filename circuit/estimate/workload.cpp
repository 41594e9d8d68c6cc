#include "circuit/estimate/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace gfsim::circuit {

OperationStream::OperationStream(const Circuit& circuit, const Workload& workload)
    : top_(circuit.top()), workload_(workload), engine_(circuit), driver_(top_, engine_) {
    driver_.reset();
    if (!top_.protocol.bus) {
        offer(true);
        return;
    }
    master_ = std::make_unique<BusMaster<WordEngine>>(top_, engine_);
    begin_bus_step();
}

std::int64_t OperationStream::warm_up_edges() const {
    const double interval = workload_.interval_cycles;
    return std::llround(interval * std::ceil((workload_.latency_cycles + 1) / interval));
}

void OperationStream::advance(std::int64_t count) {
    if (master_) return advance_on_bus(count);
    const bool overlaps = top_.protocol.interval_cycles.has_value();
    for (const std::int64_t end = edges() + count; edges() < end;) {
        const std::int64_t patience = offer_edge_ + workload_.max_latency_cycles + 1 - edges();
        if (is_loading_ || overlaps) {
            driver_.edge(is_loading_);
        } else if (patience > 0) {
            driver_.wait(std::min(end - edges(), patience));
        } else {
            throw CircuitError(fmt::format("block '{}': done never rises", top_.name));
        }
        has_results_ = driver_.has_ended();
        offer(overlaps ? driver_.may_load() : has_results_);
    }
}

void OperationStream::offer(bool loads) {
    is_loading_ = loads;
    if (!loads) return;
    for (const auto& [port, value] : next_operands()) {
        engine_.set_input(top_.input_index(port), value);
    }
    driver_.offer(true);
    offer_edge_ = edges();
}

const Workload::Operands& OperationStream::next_operands() {
    if (offered_ == std::ssize(operands_)) operands_ = workload_.operands(2 * offered_ + 10);
    return operands_[offered_++];
}

void OperationStream::advance_on_bus(std::int64_t count) {
    for (const std::int64_t end = edges() + count; edges() < end;) {
        master_->advance(end - edges());
        is_loading_ = false;
        has_results_ = true;
        if (master_->is_idle()) begin_bus_step();
    }
}

void OperationStream::begin_bus_step() {
    is_loading_ = bus_steps_.empty();
    if (is_loading_) {
        bus_steps_ = operation_steps(*top_.protocol.bus, {next_operands()});
        std::ranges::reverse(bus_steps_);
    }
    master_->begin(bus_steps_.back());
    bus_steps_.pop_back();
}

}  // namespace gfsim::circuit
