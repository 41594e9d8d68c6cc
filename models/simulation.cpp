#include "models/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "arch/bus_parameters.hpp"
#include "base/errors.hpp"
#include "circuit/bus/interface.hpp"
#include "models/stream/block_timing.hpp"
#include "models/verify/scoreboard.hpp"

namespace gfsim::models {
namespace {

/// What a circuit does when it is loaded as often as it declares.
struct Overlap {
    std::int64_t latency_cycles = 0;
    /// From one result to the next.
    std::int64_t interval_cycles = 0;
    std::string mismatch;
};

Overlap measure_overlap(const circuit::Circuit& circuit, const Reference& reference) {
    constexpr int operations = 16;
    Core core(circuit);
    Generator generator;
    std::deque<Values> in_flight;
    Overlap overlap;
    std::int64_t last_end_edge = core.edges();
    for (int ended = 0; ended < operations;) {
        const bool loads = core.may_load();
        if (loads)
            core.set_inputs(
                in_datapath(reference, in_flight.emplace_back(reference.random_inputs(generator))));
        core.clock(loads);
        const std::int64_t waited = core.edges() - last_end_edge;
        const std::optional<std::int64_t> latency = core.ending();
        if (!latency && waited <= reference.max_latency_cycles) continue;
        if (!latency || (ended > 0 && *latency != overlap.latency_cycles) ||
            core.read_outputs() != in_datapath(reference, reference.compute(in_flight.front()))) {
            return {.mismatch = fmt::format(
                        "at the declared interval of {}, a result is wrong or not on time",
                        circuit.top().protocol.interval_cycles.value_or(0))};
        }
        overlap = {*latency, waited};
        last_end_edge = core.edges();
        in_flight.pop_front();
        ++ended;
    }
    return overlap;
}

/// One experiment, from its checks before elaboration to its result.
class Simulation {
public:
    explicit Simulation(const Experiment& experiment)
        : experiment_(experiment),
          operation_(find_operation(experiment.design.operation())),
          reference_(reference_for(experiment.design)),
          scoreboard_(operation_, reference_, experiment.options) {
        require_ports(operation_, reference_, experiment.circuit.top());
        for (int i = 0; i < experiment.design.platform.integer("instances"); ++i) {
            cores_.push_back(std::make_shared<Core>(experiment.circuit));
            if (experiment.options.fault) cores_.back()->inject(*experiment.options.fault);
        }
        if (experiment.circuit.top().protocol.interval_cycles)
            overlap_ = measure_overlap(experiment.circuit, reference_);
        if (experiment.circuit.top().protocol.stream)
            blocks_ = measure_blocks(experiment.circuit, operation_, reference_);
        platform_ = plan_platform();
        scoreboard_.watch(platform_);
        if (!experiment.options.vcd_path.empty()) {
            cores_.front()->start_waveform(experiment.options.vcd_path);
        }
    }

    const Platform& platform() const { return platform_; }

    SimulationResult finish() {
        Core& core = *cores_.front();
        core.remove_fault();
        SimulationResult result = scoreboard_.result();
        require_fault_injected(result);
        core.finish_waveform();
        if (overlap_ && result.mismatch.empty()) result.mismatch = overlap_->mismatch;
        if (overlap_ && overlap_->mismatch.empty() && !result.timed_out) {
            result.interval_cycles = static_cast<double>(overlap_->interval_cycles);
        }
        if (blocks_) count_in_blocks(*blocks_, result);
        if (arch::has_bus(experiment_.design.platform)) return result;
        const std::int64_t depth = platform_.streaming ? platform_.streaming->queue_depth() : 1;
        for (const auto* ports : {&core.inputs(), &core.outputs()}) {
            for (const Core::Port& port : *ports) result.interface_flip_flops += depth * port.width;
        }
        return result;
    }

private:
    /// The scoreboard has timed whole messages.
    void count_in_blocks(const BlockTiming& timing, SimulationResult& result) const {
        if (!timing.is_right && result.mismatch.empty())
            result.mismatch = "the result is wrong for blocks that come without a pause";
        result.latency_min_cycles = result.latency_max_cycles = timing.latency_cycles;
        result.latency_cycles = static_cast<double>(timing.latency_cycles);
        result.interval_cycles = timing.interval_cycles;
        result.accelerator_utilization = result.sustained_operations_per_cycle *
                                         timing.interval_cycles /
                                         static_cast<double>(cores_.size());
        result.block_bits = cores_.front()->ports().stream.block.width;
        // One block waits for the core while the next is written.
        result.interface_flip_flops += result.block_bits;
    }

    void require_fault_injected(const SimulationResult& result) const {
        const std::optional<Fault>& fault = experiment_.options.fault;
        if (!fault || std::ranges::any_of(cores_, &Core::fault_was_injected)) return;
        throw BadInput(fmt::format("the fault at cycle {} comes too late: the last cycle is {}",
                                   fault->cycle, result.latency_max_cycles));
    }

    // Given operands, faults and probes each follow one operation at a time. With a latency of 1,
    // queues would cost many flip-flops to save a clock.
    Platform plan_platform() {
        const SimulationOptions& options = experiment_.options;
        const arch::Params& params = experiment_.design.platform;
        Platform platform{cores_,
                          &scoreboard_,
                          reference_.max_latency_cycles,
                          options.timing,
                          params.integer("bus.width"),
                          params.integer("bus.latency")};
        if (arch::has_bus(params)) {
            // These buses have no bursts, so each beat is a transaction.
            platform.bus_beat_cycles = std::exchange(platform.bus_latency_cycles, 0) +
                                       circuit::BusInterface::cycles_per_access;
        } else if (overlap_ && overlap_->latency_cycles > 1 && options.inputs.empty() &&
                   !options.fault && experiment_.circuit.top().probes.empty()) {
            platform.streaming =
                plan_streaming(platform, overlap_->latency_cycles, overlap_->interval_cycles);
        }
        return platform;
    }

    const Experiment& experiment_;
    const Operation& operation_;
    Reference reference_;
    Scoreboard scoreboard_;
    std::vector<std::shared_ptr<Core>> cores_;
    std::optional<Overlap> overlap_;
    std::optional<BlockTiming> blocks_;
    Platform platform_{};
};

}  // namespace

SimulationResult simulate(const arch::Design& design, const circuit::Circuit& circuit,
                          const SimulationOptions& options) {
    return simulate_together({{design, circuit, options}}).front();
}

std::vector<SimulationResult> simulate_together(const std::vector<Experiment>& experiments) {
    std::deque<Simulation> simulations;
    std::vector<Platform> platforms;
    platforms.reserve(experiments.size());
    for (const Experiment& experiment : experiments) {
        platforms.push_back(simulations.emplace_back(experiment).platform());
    }
    run_platforms(platforms);
    std::vector<SimulationResult> results;
    results.reserve(simulations.size());
    for (Simulation& simulation : simulations) results.push_back(simulation.finish());
    return results;
}

std::vector<Values> random_operands(const arch::Design& design, int count, std::uint64_t seed) {
    const Reference reference = reference_for(design);
    Generator generator(seed);
    std::vector<Values> operands(count);
    for (Values& inputs : operands) {
        inputs = in_datapath(reference, reference.random_inputs(generator));
    }
    return operands;
}

std::pair<std::int64_t, std::int64_t> latency_range(const arch::Design& design,
                                                    const circuit::Circuit& circuit) {
    const Reference reference = reference_for(design);
    const Operation& operation = find_operation(design.operation());
    if (circuit.top().protocol.stream) {
        const std::int64_t latency = measure_blocks(circuit, operation, reference).latency_cycles;
        return {latency, latency};
    }
    std::vector<Values> operands = random_operands(design, operation.default_vectors, 1);
    for (const Values& inputs : reference.edge_cases())
        operands.push_back(in_datapath(reference, inputs));
    Core core(circuit);
    std::set<std::int64_t> latencies;
    for (const Values& inputs : operands) {
        latencies.insert(core.run(inputs, reference.max_latency_cycles).latency_cycles);
    }
    return {*latencies.begin(), *latencies.rbegin()};
}

std::vector<circuit::TestCase> test_cases(const arch::Design& design,
                                          const circuit::Circuit& circuit, int count,
                                          std::uint64_t seed) {
    const Reference reference = reference_for(design);
    const Operation& operation = find_operation(design.operation());
    require_ports(operation, reference, circuit.top());
    Core core(circuit);
    Generator generator(seed);
    std::vector<circuit::TestCase> cases(count);
    // Verilog simulators are slow, so messages are short. The first fills any core.
    constexpr std::array message_blocks{17, 1, 3, 2, 6};
    for (std::size_t i = 0; i < cases.size(); ++i) {
        circuit::TestCase& test = cases[i];
        const int blocks = message_blocks[i % message_blocks.size()];
        const Values inputs = core.ports().is_stream()
                                  ? random_message(operation, reference, blocks, generator)
                                  : reference.random_inputs(generator);
        test.inputs = in_datapath(reference, inputs);
        test.outputs = in_datapath(reference, reference.compute(inputs));
        test.latency_cycles = core.run(test.inputs, reference.max_latency_cycles).latency_cycles;
    }
    return cases;
}

}  // namespace gfsim::models
