#include "models/verify/constant_time.hpp"

#include "circuit/verify/timing_independence.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"

namespace gfsim::models {

TimingVerdict judge_timing(const arch::Design& design, const circuit::LoweredCircuit& lowered,
                           int random_operations, std::uint64_t seed) {
    if (circuit::end_is_independent_of_operands(lowered)) return {true};

    const Reference reference = reference_for(design);
    // The length of a message is no secret, so only those of one length are compared.
    const std::vector<Values> edge_cases =
        lowered.circuit().top().protocol.stream ? std::vector<Values>() : reference.edge_cases();
    Core core(lowered.circuit());
    Generator generator(seed);
    std::optional<TimingVerdict::Witness> first;
    for (std::size_t i = 0; i < edge_cases.size() + random_operations; ++i) {
        const Values inputs =
            i < edge_cases.size() ? edge_cases[i] : reference.random_inputs(generator);
        const TimingVerdict::Witness run{
            inputs,
            core.run(in_datapath(reference, inputs), reference.max_latency_cycles).latency_cycles};
        if (!first) first = run;
        if (first->latency_cycles != run.latency_cycles) return {false, {*first, run}};
    }
    return {};
}

}  // namespace gfsim::models
