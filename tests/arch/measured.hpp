#pragma once

#include <algorithm>
#include <string>

#include "circuit/estimate/cost.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "models/core.hpp"
#include "models/operation.hpp"

namespace gfsim::test {

/// The cost of a design, and what one operation on it took.
struct Measured : circuit::Cost {
    std::int64_t latency = 0;
    /// Of a design that is built from multipliers.
    std::int64_t multipliers = 0;
    std::int64_t multiplication_steps = 0;

    std::int64_t mask_gates() const {
        std::int64_t count = 0;
        for (const circuit::BlockCost& block : blocks) {
            if (block.name.ends_with(".masks")) count += block.gates.total();
        }
        return count;
    }
};

inline Measured measure(const std::string& name, int m, arch::Settings settings = {}) {
    settings["m"] = std::to_string(m);
    const arch::Design design = arch::resolve(name, settings);
    const models::Reference reference = models::reference_for(design);
    models::Generator generator(1);
    models::Core core(design);
    const circuit::Block& top = core.circuit().top();

    Measured measured{circuit::measure_cost(circuit::LoweredCircuit(core.circuit()), {})};
    measured.latency =
        core.run(reference.random_inputs(generator), reference.max_latency_cycles).latency_cycles;
    measured.multipliers = std::ranges::count_if(
        top.children, [](const auto& child) { return child.block->operation.ends_with("mul"); });
    for (int i = 0; i < top.probes.size(); ++i) {
        if (top.probes[i].name != "multiplication_steps") continue;
        measured.multiplication_steps = core.probe_count(i);
    }
    return measured;
}

inline Measured measure(const std::string& name, int m, int d, arch::Settings settings = {}) {
    settings["d"] = std::to_string(d);
    return measure(name, m, settings);
}

}  // namespace gfsim::test
