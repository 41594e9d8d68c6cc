#include "models/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"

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
        items.push_back(port + "=" + value.to_hex());
    }
    return join(items, " ");
}

std::string describe_differences(const Ordered& outputs, const Ordered& expected) {
    std::vector<std::string> items;
    for (int i = 0; i < outputs.size(); ++i) {
        if (outputs[i] == expected[i]) continue;
        items.push_back(fmt::format("{} is {}, expected {}", outputs[i].first,
                                    outputs[i].second.to_hex(), expected[i].second.to_hex()));
    }
    return join(items, "; ");
}

double ratio(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

}  // namespace

Scoreboard::Scoreboard(const Operation& operation, const Reference& reference,
                       const SimulationOptions& options, int default_vectors)
    : operation_(operation),
      reference_(reference),
      generator_(options.seed),
      measured_count_(options.vectors.value_or(default_vectors)) {
    if (measured_count_ < 1) {
        throw BadInput(fmt::format("vectors must be at least 1, not {}", measured_count_));
    }
    if (options.inputs.empty()) {
        edge_cases_ = reference.edge_cases();
    } else {
        given_ = parse_inputs(operation, reference, options.inputs);
        measured_count_ = 1;
    }
}

void Scoreboard::watch(std::vector<std::shared_ptr<Core>> cores) {
    cores_ = std::move(cores);
    operands_.resize(cores_.front()->inputs().size());
    probe_sums_.resize(cores_.front()->circuit().top().probes.size());
    // Several accelerators need whole rounds, and the first only fills them.
    const std::int64_t instances = std::ssize(cores_);
    const std::int64_t rounds = ceil_div(measured_count_, instances);
    stream_count_ = instances * std::max<std::int64_t>(rounds, instances > 1 ? 2 : 1);
}

const std::vector<Bits>* Scoreboard::next_operands() {
    // After a time-out, each further operation might take as long again.
    if (result_.timed_out || issued_ >= stream_count_ + std::ssize(edge_cases_)) return nullptr;
    if (issued_ >= stream_count_) {
        in_flight_.push_back(edge_cases_[issued_ - stream_count_]);
    } else {
        in_flight_.push_back(given_ ? *given_ : reference_.random_inputs(generator_));
    }
    ++issued_;
    const std::vector<Core::Port>& ports = cores_.front()->inputs();
    for (int i = 0; i < ports.size(); ++i) {
        const auto value = in_flight_.back().find(ports[i].name);
        if (value == in_flight_.back().end() || value->second.width() != ports[i].width) {
            throw CircuitError(fmt::format("operation '{}': its inputs must give '{}' as {} bits",
                                           operation_.name, ports[i].name, ports[i].width));
        }
        operands_[i] = reference_.to_datapath(ports[i].name, value->second);
    }
    return &operands_;
}

void Scoreboard::complete(const Completion& completion) {
    check(in_flight_.front(), completion);
    in_flight_.pop_front();
    if (const std::optional<std::int64_t> latency = completion.latency_cycles) {
        if (completed_ < measured_count_) measure_core(*cores_[completion.instance], *latency);
        measure_platform(completion, *latency);
    } else {
        result_.timed_out = true;
    }
    ++completed_;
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
    Values outputs;
    bool agree = completion.latency_cycles.has_value();
    for (int i = 0; i < core.outputs().size(); ++i) {
        const std::string& port = core.outputs()[i].name;
        outputs[port] = reference_.from_datapath(port, completion.results[i]);
        agree = agree && outputs[port] == expected.at(port);
    }
    if (!result_.mismatch.empty() || (agree && !given_)) return;
    result_.outputs = in_order(operation_.outputs, outputs);
    result_.expected = in_order(operation_.outputs, expected);
    if (agree) return;
    result_.mismatch = fmt::format("{}, for {}",
                                   completion.latency_cycles
                                       ? describe_differences(result_.outputs, result_.expected)
                                       : never_done(),
                                   describe_inputs(operation_, inputs));
}

void Scoreboard::measure_core(const Core& core, std::int64_t latency_cycles) {
    if (completed_ == 0) result_.latency_min_cycles = latency_cycles;
    result_.latency_min_cycles = std::min(result_.latency_min_cycles, latency_cycles);
    result_.latency_max_cycles = std::max(result_.latency_max_cycles, latency_cycles);
    latency_sum_ += latency_cycles;
    for (int i = 0; i < probe_sums_.size(); ++i) probe_sums_[i] += core.probe_count(i);
}

// With several accelerators the window runs from the first one's first result to its last, which
// leaves out the filling and the draining. With one, the whole stream is steady.
void Scoreboard::measure_platform(const Completion& completion, std::int64_t latency_cycles) {
    const std::int64_t instances = std::ssize(cores_);
    if (completed_ > stream_count_ - instances) return;
    if (completed_ == 0 && instances > 1) {
        window_.begin_cycle = completion.end_cycle;
        window_.bus_cycles_before = completion.bus_cycles_so_far;
        return;
    }
    window_.end_cycle = completion.end_cycle;
    window_.bus_cycles = completion.bus_cycles_so_far - window_.bus_cycles_before;
    ++window_.operations;
    if (completion.begin_cycle >= window_.begin_cycle) {
        window_.transaction_cycles += completion.end_cycle - completion.begin_cycle;
        window_.busy_cycles += latency_cycles + 1;
        ++window_.transactions;
    }
}

SimulationResult Scoreboard::result() const {
    SimulationResult result = result_;
    result.vectors_checked = static_cast<int>(completed_);
    if (result.timed_out) return result;
    result.latency_cycles = ratio(latency_sum_, std::min(completed_, measured_count_));
    const std::int64_t cycles = window_.end_cycle - window_.begin_cycle;
    result.transaction_cycles = ratio(window_.transaction_cycles, window_.transactions);
    result.sustained_operations_per_cycle = ratio(window_.operations, cycles);
    result.bus_utilization = ratio(window_.bus_cycles, cycles);
    // An accelerator's next transaction begins as its last one ends.
    result.accelerator_utilization = ratio(window_.busy_cycles, window_.transaction_cycles);
    add_probes(result);
    return result;
}

void Scoreboard::add_probes(SimulationResult& result) const {
    const std::vector<circuit::Block::Probe>& probes = cores_.front()->circuit().top().probes;
    for (int i = 0; i < probes.size(); ++i) {
        const double mean = ratio(probe_sums_[i], std::min(completed_, measured_count_));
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
