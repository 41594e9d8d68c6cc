#include "models/verify/scoreboard.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/errors.hpp"
#include "base/integers.hpp"

namespace gfsim::models {
namespace {

using Ordered = std::vector<std::pair<std::string, Bits>>;

Ordered in_order(const std::vector<std::string>& ports, const Values& values) {
    Ordered ordered;
    for (const std::string& port : ports) ordered.emplace_back(port, values.at(port));
    return ordered;
}

std::string describe_inputs(const Operation& operation, const Values& inputs) {
    std::vector<std::string> items;
    for (const auto& [port, value] : in_order(operation.inputs, inputs)) {
        items.push_back(port + "=" + value_text(operation, value));
    }
    return boost::join(items, " ");
}

std::string describe_differences(const Operation& operation, const Ordered& outputs,
                                 const Ordered& expected) {
    std::vector<std::string> items;
    for (int i = 0; i < outputs.size(); ++i) {
        if (outputs[i] == expected[i]) continue;
        items.push_back(fmt::format("{} is {}, expected {}", outputs[i].first,
                                    value_text(operation, outputs[i].second),
                                    value_text(operation, expected[i].second)));
    }
    return boost::join(items, "; ");
}

double ratio(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

}  // namespace

Scoreboard::Scoreboard(const Operation& operation, const Reference& reference,
                       const SimulationOptions& options)
    : operation_(operation),
      reference_(reference),
      generator_(options.seed),
      filler_(~options.seed),
      samples_further_(!options.vectors && options.inputs.empty()),
      to_measure_(options.vectors.value_or(operation.default_vectors)) {
    if (to_measure_ < 1) {
        throw BadInput(fmt::format("vectors must be at least 1, not {}", to_measure_));
    }
    if (options.inputs.empty()) {
        std::ranges::move(reference.edge_cases(), std::back_inserter(edge_cases_));
    } else {
        given_ = parse_inputs(operation, reference, options.inputs);
        to_measure_ = 1;
    }
}

void Scoreboard::watch(const Platform& platform) {
    cores_ = platform.cores;
    streaming_ = platform.streaming;
    round_ = std::ssize(cores_) * (streaming_ ? streaming_->batch : 1);
    margin_ = streaming_ ? round_ * streaming_->batches : 0;
    for (const auto& core : cores_) edges_seen_.push_back(core->edges());
    operands_.resize(cores_.front()->inputs().size());
    probe_sums_.resize(cores_.front()->circuit().top().probes.size());
    begin_stream(to_measure_);
}

// Several accelerators need whole rounds, and the first only fills them. The pattern of a stream
// repeats once each place in the queues has been used.
void Scoreboard::begin_stream(std::int64_t measured) {
    const std::int64_t unsteady = round_ + margin_ > 1 ? round_ + 2 * margin_ : 0;
    const std::int64_t period = std::max(round_, margin_);
    to_measure_ = measured;
    stream_count_ =
        unsteady + period * ceil_div(std::max<std::int64_t>(measured - unsteady, 1), period);
    issued_ = 0;
    window_.opened_cycle = window_.last_cycle;
}

std::int64_t Scoreboard::vectors_lacking() const {
    // Fewer say too little of the variance.
    constexpr double least_sample = 16;
    constexpr double relative_error = 0.005;
    if (!samples_further_ || !result_.mismatch.empty() ||
        result_.latency_min_cycles == result_.latency_max_cycles) {
        return 0;
    }
    const double count = result_.vectors_measured;
    const double mean = ratio(latency_sum_, result_.vectors_measured);
    const double variance = (latency_squares_ - count * mean * mean) / std::max(count - 1, 1.0);
    const double needed = count < least_sample || mean == 0
                              ? least_sample
                              : variance / std::pow(relative_error * mean, 2);
    return static_cast<std::int64_t>(std::max(0.0, std::ceil(needed - count)));
}

// With several accelerators the window runs from the first one's first result to its last, which
// leaves out the filling and the draining. With one, the whole stream is steady.
std::optional<Scoreboard::Issued> Scoreboard::next_operation() {
    if (issued_ == stream_count_ && !edge_cases_.empty()) {
        Issued edge_case{std::move(edge_cases_.front())};
        edge_cases_.pop_front();
        return edge_case;
    }
    if (issued_ == stream_count_) {
        const std::int64_t lacking = in_flight_.empty() ? vectors_lacking() : 0;
        if (lacking == 0) return std::nullopt;
        begin_stream(lacking);
    }
    const std::int64_t index = issued_++;
    const bool is_measured = index < to_measure_;
    const bool opens_window = index == margin_ && round_ + margin_ > 1;
    const bool is_steady =
        !opens_window && index >= margin_ && index <= stream_count_ - margin_ - round_;
    return Issued{given_ ? *given_ : reference_.random_inputs(is_measured ? generator_ : filler_),
                  is_measured, is_steady, opens_window};
}

const std::vector<Bits>* Scoreboard::next_operands() {
    // After a time-out, each further operation might take as long again.
    std::optional<Issued> next = result_.timed_out ? std::nullopt : next_operation();
    if (!next) return nullptr;
    const Values& inputs = in_flight_.emplace_back(std::move(*next)).inputs;
    const std::vector<Core::Port>& ports = cores_.front()->inputs();
    for (int i = 0; i < ports.size(); ++i) {
        const auto value = inputs.find(ports[i].name);
        const int blocks = ports[i].name == operation_.streamed_input ? blocks_in(inputs) : 1;
        if (value == inputs.end() || value->second.width() != ports[i].width * blocks) {
            throw CircuitError(fmt::format("operation '{}': its inputs must give '{}' as {} bits",
                                           operation_.name, ports[i].name, ports[i].width));
        }
        operands_[i] = reference_.to_datapath(ports[i].name, value->second);
    }
    return &operands_;
}

int Scoreboard::blocks_in(const Values& inputs) const {
    const auto message =
        operation_.streamed_input.empty() ? inputs.end() : inputs.find(operation_.streamed_input);
    if (message == inputs.end()) return 1;
    return std::max(1, message->second.width() / reference_.widths.at(message->first));
}

void Scoreboard::complete(const Completion& completion) {
    const Issued& issued = in_flight_.front();
    check(issued.inputs, completion);
    if (const std::optional<std::int64_t> latency = completion.latency_cycles) {
        if (result_.vectors_checked == 0) result_.latency_min_cycles = *latency;
        result_.latency_min_cycles = std::min(result_.latency_min_cycles, *latency);
        result_.latency_max_cycles = std::max(result_.latency_max_cycles, *latency);
        const Core& core = *cores_[completion.instance];
        const std::int64_t edges =
            core.edges() - std::exchange(edges_seen_[completion.instance], core.edges());
        if (issued.is_measured) measure_core(core, *latency, edges);
        measure_platform(issued, completion, *latency);
    } else {
        result_.timed_out = true;
    }
    ++result_.vectors_checked;
    in_flight_.pop_front();
}

void Scoreboard::check(const Values& inputs, const Completion& completion) {
    const Core& core = *cores_[completion.instance];
    const auto never_done = [&] {
        return done_never_rose(core.circuit().top(), reference_.max_latency_cycles);
    };
    if (!completion.latency_cycles && !core.fault_was_injected()) {
        throw CircuitError(never_done() + ", for " + describe_inputs(operation_, inputs));
    }
    const Values expected = reference_.compute(inputs);
    const auto output = [&](int i) {
        return reference_.from_datapath(core.outputs()[i].name, completion.results[i]);
    };
    bool agree = completion.latency_cycles.has_value();
    for (int i = 0; i < core.outputs().size(); ++i)
        agree = agree && output(i) == expected.at(core.outputs()[i].name);
    if (!result_.mismatch.empty() || (agree && !given_)) return;

    Values outputs;
    for (int i = 0; i < core.outputs().size(); ++i) outputs[core.outputs()[i].name] = output(i);
    result_.outputs = in_order(operation_.outputs, outputs);
    result_.expected = in_order(operation_.outputs, expected);
    if (agree) return;
    result_.mismatch =
        fmt::format("{}, for {}",
                    completion.latency_cycles
                        ? describe_differences(operation_, result_.outputs, result_.expected)
                        : never_done(),
                    describe_inputs(operation_, inputs));
}

void Scoreboard::measure_core(const Core& core, std::int64_t latency_cycles, std::int64_t edges) {
    ++result_.vectors_measured;
    edge_sum_ += edges;
    latency_sum_ += latency_cycles;
    latency_squares_ += static_cast<double>(latency_cycles) * static_cast<double>(latency_cycles);
    for (int i = 0; i < probe_sums_.size(); ++i) probe_sums_[i] += core.probe_count(i);
}

void Scoreboard::measure_platform(const Issued& issued, const Completion& completion,
                                  std::int64_t latency_cycles) {
    const std::int64_t previous_cycle = std::exchange(window_.last_cycle, completion.end_cycle);
    const std::int64_t previous_bus_cycles =
        std::exchange(window_.last_bus_cycles, completion.bus_cycles_so_far);
    if (issued.opens_window) window_.opened_cycle = completion.end_cycle;
    if (!issued.is_steady) return;
    window_.cycles += completion.end_cycle - previous_cycle;
    window_.bus_cycles += completion.bus_cycles_so_far - previous_bus_cycles;
    window_.operations += blocks_in(issued.inputs);
    if (streaming_ || completion.begin_cycle >= window_.opened_cycle) {
        window_.transaction_cycles += completion.end_cycle - completion.begin_cycle;
        window_.busy_cycles += latency_cycles + 1;
        ++window_.transactions;
    }
}

SimulationResult Scoreboard::result() const {
    SimulationResult result = result_;
    if (result.timed_out) return result;
    result.latency_cycles = ratio(latency_sum_, result.vectors_measured);
    result.interval_cycles = ratio(edge_sum_, result.vectors_measured);
    result.transaction_cycles = ratio(window_.transaction_cycles, window_.transactions);
    result.sustained_operations_per_cycle = ratio(window_.operations, window_.cycles);
    result.bus_utilization = ratio(window_.bus_cycles, window_.cycles);
    // Without queues, an accelerator's next transaction begins as its last one ends.
    result.accelerator_utilization = streaming_
                                         ? ratio(window_.operations * streaming_->interval_cycles,
                                                 window_.cycles * std::ssize(cores_))
                                         : ratio(window_.busy_cycles, window_.transaction_cycles);
    add_probes(result);
    return result;
}

void Scoreboard::add_probes(SimulationResult& result) const {
    const std::vector<circuit::Block::Probe>& probes = cores_.front()->circuit().top().probes;
    for (int i = 0; i < probes.size(); ++i) {
        const double mean = ratio(probe_sums_[i], result.vectors_measured);
        switch (probes[i].kind) {
        case circuit::ProbeKind::phase:
            result.phases.emplace_back(probes[i].name, mean);
            break;
        case circuit::ProbeKind::busy:
            result.utilization.emplace_back(probes[i].name, ratio(probe_sums_[i], latency_sum_));
            break;
        case circuit::ProbeKind::event:
            result.events[probes[i].name] += mean;
            break;
        }
    }
}

}  // namespace gfsim::models
