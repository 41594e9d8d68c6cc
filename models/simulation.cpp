#include "models/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/errors.hpp"
#include "models/verify/scoreboard.hpp"

namespace gfsim::models {
namespace {

/// Whether the core gives right results, `latency` edges after each load, when it is loaded at
/// every edge.
bool is_pipelined(Core& core, const Reference& reference, std::int64_t latency) {
    constexpr int operations = 16;
    Generator generator;
    std::deque<Values> in_flight;
    for (std::int64_t edge = 0; edge < latency + operations; ++edge) {
        in_flight.push_back(reference.random_inputs(generator));
        core.set_inputs(in_datapath(reference, in_flight.back()));
        core.clock(true);
        if (edge < latency) continue;
        if (!core.done()) return false;
        const Values expected = in_datapath(reference, reference.compute(in_flight.front()));
        if (core.read_outputs() != expected) return false;
        in_flight.pop_front();
    }
    return true;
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
        scoreboard_.watch(cores_);
        if (!experiment.options.vcd_path.empty()) {
            cores_.front()->start_waveform(experiment.options.vcd_path);
        }
    }

    Platform platform() {
        const arch::Params& params = experiment_.design.platform;
        return {cores_,
                &scoreboard_,
                reference_.max_latency_cycles,
                experiment_.options.timing,
                params.integer("bus.width"),
                params.integer("bus.latency")};
    }

    SimulationResult finish() {
        Core& core = *cores_.front();
        core.remove_fault();
        SimulationResult result = scoreboard_.result();
        require_fault_injected(result);
        core.finish_waveform();
        if (!result.timed_out) result.interval_cycles = interval_cycles(result);
        for (const auto* ports : {&core.inputs(), &core.outputs()}) {
            for (const Core::Port& port : *ports) result.interface_flip_flops += port.width;
        }
        return result;
    }

private:
    void require_fault_injected(const SimulationResult& result) const {
        const std::optional<Fault>& fault = experiment_.options.fault;
        if (!fault || std::ranges::any_of(cores_, &Core::fault_was_injected)) return;
        throw BadInput(fmt::format("the fault at cycle {} comes too late: the last cycle is {}",
                                   fault->cycle, result.latency_max_cycles));
    }

    double interval_cycles(const SimulationResult& result) {
        constexpr int deepest_pipeline = 16;
        const std::int64_t latency = result.latency_max_cycles;
        const bool pipelined = latency == result.latency_min_cycles &&
                               latency <= deepest_pipeline &&
                               is_pipelined(*cores_.front(), reference_, latency);
        return pipelined ? 1 : result.latency_cycles + 1;
    }

    const Experiment& experiment_;
    const Operation& operation_;
    Reference reference_;
    Scoreboard scoreboard_;
    std::vector<std::shared_ptr<Core>> cores_;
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
    std::vector<Values> operands =
        random_operands(design, find_operation(design.operation()).default_vectors, 1);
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
    require_ports(find_operation(design.operation()), reference, circuit.top());
    Core core(circuit);
    Generator generator(seed);
    std::vector<circuit::TestCase> cases(count);
    for (circuit::TestCase& test : cases) {
        const Values inputs = reference.random_inputs(generator);
        test.inputs = in_datapath(reference, inputs);
        test.outputs = in_datapath(reference, reference.compute(inputs));
        test.latency_cycles = core.run(test.inputs, reference.max_latency_cycles).latency_cycles;
    }
    return cases;
}

}  // namespace gfsim::models
