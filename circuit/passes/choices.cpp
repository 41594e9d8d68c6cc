#include "circuit/passes/choices.hpp"

#include <numeric>

#include "circuit/gates/gate_builder.hpp"

namespace gfsim::circuit {

Network with_choices_as_sums(const Network& network) {
    const Net first_gate = network.first_gate();
    // The r of sum = z + r, or unused_net.
    const auto other_term = [&](Net sum, Net z) {
        if (sum < first_gate || network.gates[sum - first_gate].kind != GateKind::xor2)
            return unused_net;
        const auto [a, b, c] = network.gates[sum - first_gate].inputs;
        return a == z ? b : b == z ? a : unused_net;
    };

    GateBuilder gates(first_gate, network.gates.size());
    std::vector<Net> renamed(first_gate);
    std::iota(renamed.begin(), renamed.end(), 0);
    for (const Gate& gate : network.gates) {
        const auto [condition, if_one, if_zero] = gate.inputs;
        const Net term = gate.kind == GateKind::mux2 ? other_term(if_one, if_zero) : unused_net;
        renamed.push_back(
            term == unused_net
                ? gates.copy(gate, renamed)
                : gates.xor_of(renamed[if_zero], gates.and_of(renamed[condition], renamed[term])));
    }
    Network result{network.input_bits, gates.take_gates()};
    for (const Net net : network.outputs) result.outputs.push_back(renamed[net]);
    return trimmed(std::move(result));
}

}  // namespace gfsim::circuit
