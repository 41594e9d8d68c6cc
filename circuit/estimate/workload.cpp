#include "circuit/estimate/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace gfsim::circuit {

OperationStream::OperationStream(const Circuit& circuit, const Workload& workload)
    : top_(circuit.top()), workload_(workload), engine_(circuit), driver_(top_, engine_) {
    driver_.reset();
    if (top_.protocol.bus) {
        master_ = std::make_unique<BusMaster<WordEngine>>(top_, engine_);
        first_edge_ = 0;
        begin_bus_step();
    } else if (driver_.ports().is_stream()) {
        // The short message has a result, by which a synthesised netlist is checked.
        offers_ = offers_for(driver_.ports(), next_operands());
        offers_.erase(offers_.begin() + 1, offers_.end() - 1);
        offer_to_stream();
    } else {
        first_edge_ = 0;
        offer(true);
    }
}

bool OperationStream::is_warm() const {
    const double interval = workload_.interval_cycles;
    return first_edge_ &&
           edges() - *first_edge_ >=
               std::llround(interval * std::ceil((workload_.latency_cycles + 1) / interval));
}

void OperationStream::advance(std::int64_t count) {
    if (master_) return advance_on_bus(count);
    const bool overlaps = top_.protocol.interval_cycles.has_value();
    for (const std::int64_t end = edges() + count; edges() < end;) {
        const std::int64_t patience = offer_edge_ + workload_.max_latency_cycles + 1 - edges();
        if (patience <= 0 && !is_loading_ && !overlaps)
            throw CircuitError(fmt::format("block '{}': done never rises", top_.name));
        if (driver_.ports().is_stream()) {
            advance_stream();
            continue;
        }
        if (is_loading_ || overlaps) {
            driver_.edge(is_loading_);
        } else {
            driver_.wait(std::min(end - edges(), patience));
        }
        has_results_ = driver_.has_ended();
        offer(overlaps ? driver_.may_load() : has_results_);
    }
}

void OperationStream::advance_stream() {
    driver_.exchange(offers_.front());
    has_results_ = driver_.has_ended();
    if (has_results_) first_edge_ = edges();
    if (offers_.front().is_empty()) {
        offers_.pop_front();
        if (first_edge_) offer_edge_ = edges();
    }
    offer_to_stream();
}

void OperationStream::offer_to_stream() {
    if (offers_.empty()) {
        offers_ = offers_for(driver_.ports(), next_operands());
        offers_.pop_front();
        offers_.back().is_last = false;
    }
    driver_.present(offers_.front());
    is_loading_ = driver_.takes_block(offers_.front());
}

const Workload::Operands& OperationStream::next_operands() {
    if (offered_ == std::ssize(operands_)) operands_ = workload_.operands(2 * offered_ + 10);
    return operands_[offered_++];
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
