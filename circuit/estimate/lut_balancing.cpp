#include "circuit/estimate/lut_balancing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>

namespace gfsim::circuit {
namespace {

/// In two-input gates.
int own_depth(GateKind kind) {
    return kind == GateKind::mux2 ? 2 : 1;
}

/// A netlist that is balanced as it grows. Polarity is not kept, since a table inverts for free.
class BalancedGates {
public:
    explicit BalancedGates(Net first_gate) : first_gate_(first_gate), nets_(first_gate) {}

    Net add(Gate gate, bool has_one_load) {
        while (const std::optional<Lift> lift = find_lift(gate)) {
            const Gate inner = gates_[gate.inputs[lift->chain] - first_gate_];
            Gate rest = gate;
            rest.inputs[lift->chain] = inner.inputs[other_data(lift->late)];
            gate.inputs = {joint_condition(gate, inner, *lift), inner.inputs[lift->late],
                           append(rest, true)};
            gate.kind = GateKind::mux2;
        }
        return append(gate, has_one_load);
    }

    std::vector<Gate> take_gates() { return std::move(gates_); }

private:
    struct NetState {
        int depth = 0;
        bool is_chained_mux = false;
    };

    /// Indices of inputs: the outer gate's condition and its multiplexer, and the late one of that.
    struct Lift {
        int condition;
        int chain;
        int late;
    };

    static int other_data(int input) { return 3 - input; }

    int depth(Net net) const { return nets_[net].depth; }

    int depth_of(const Gate& gate) const {
        const auto [a, b, c] = gate.inputs;
        return std::max({depth(a), depth(b), depth(c)}) + own_depth(gate.kind);
    }

    int later(const Gate& gate, int first, int second) const {
        return depth(gate.inputs[first]) >= depth(gate.inputs[second]) ? first : second;
    }

    /// Only one that makes the gate's output earlier.
    std::optional<Lift> find_lift(const Gate& gate) const {
        if (gate.kind == GateKind::xor2) return std::nullopt;
        const bool is_mux = gate.kind == GateKind::mux2;
        const int chain = is_mux ? later(gate, 1, 2) : later(gate, 0, 1);
        if (!nets_[gate.inputs[chain]].is_chained_mux) return std::nullopt;
        const Gate& inner = gates_[gate.inputs[chain] - first_gate_];
        const Lift lift{is_mux ? 0 : 1 - chain, chain, later(inner, 1, 2)};

        Gate rest = gate;
        rest.inputs[chain] = inner.inputs[other_data(lift.late)];
        const int condition_depth =
            std::max(depth(gate.inputs[lift.condition]), depth(inner.inputs[0])) +
            own_depth(GateKind::and2);
        const int lifted_depth =
            std::max({condition_depth, depth(inner.inputs[lift.late]), depth_of(rest)}) +
            own_depth(GateKind::mux2);
        return lifted_depth < depth_of(gate) ? std::optional(lift) : std::nullopt;
    }

    Net joint_condition(const Gate& outer, const Gate& inner, const Lift& lift) {
        Gate both = outer;
        both.kind = GateKind::and2;
        both.inputs = {outer.inputs[lift.condition], inner.inputs[0], low_net};
        const auto [entry, is_new] =
            conditions_.try_emplace({both.inputs[0], both.inputs[1], lift.chain, lift.late});
        if (is_new) entry->second = append(both, false);
        return entry->second;
    }

    Net append(const Gate& gate, bool has_one_load) {
        nets_.push_back({depth_of(gate), has_one_load && gate.kind == GateKind::mux2});
        gates_.push_back(gate);
        return static_cast<Net>(nets_.size() - 1);
    }

    Net first_gate_;
    std::vector<NetState> nets_;
    std::vector<Gate> gates_;
    std::map<std::tuple<Net, Net, int, int>, Net> conditions_;
};

}  // namespace

void balance_selections(LutLogic& logic) {
    const std::vector<std::uint32_t> loads = logic.count_loads();
    std::vector<Net> renamed(loads.size());
    std::iota(renamed.begin(), renamed.begin() + logic.first_gate, 0);
    BalancedGates balanced(logic.first_gate);
    for (Net net = logic.first_gate; net < loads.size(); ++net) {
        if (loads[net] == 0) continue;
        Gate gate = logic.gates[net - logic.first_gate];
        for (Net& input : gate.inputs) input = renamed[input];
        renamed[net] = balanced.add(gate, loads[net] == 1);
    }
    logic.gates = balanced.take_gates();
    for (std::vector<Net>* nets : {&logic.roots, &logic.outputs}) {
        for (Net& net : *nets) net = renamed[net];
    }
}

}  // namespace gfsim::circuit
