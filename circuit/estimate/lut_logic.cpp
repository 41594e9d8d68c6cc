#include "circuit/estimate/lut_logic.hpp"

#include <algorithm>
#include <numeric>

namespace gfsim::circuit {
namespace {

/// Gives the first and the last updates of each register to the reset and enable pins of its
/// flip-flops.
class ControlPins {
public:
    ControlPins(const LoweredCircuit& lowered, const FlatNetlist& flat, std::vector<Net>& roots)
        : lowered_(lowered),
          flat_(flat),
          roots_(roots),
          loads_(flat.count_loads()),
          replacements_(flat.net_count()) {
        std::iota(replacements_.begin(), replacements_.end(), 0);
        for (std::size_t i = 0; i < flat.flip_flop_inputs.size(); ++i) {
            const Net input = flat.flip_flop_inputs[i];
            if (input == unused_net) continue;
            roots_.push_back(input);
            take_enable(take_reset(input), flat.first_flip_flop + i);
        }
    }

    /// By net: itself, or an earlier one that stands for it.
    std::vector<Net> take_replacements() { return std::move(replacements_); }

private:
    /// Null unless the net is a selection that has no other use.
    const Gate* selection(Net net) const {
        if (net < flat_.first_gate || loads_[net] != 1) return nullptr;
        const Gate& gate = flat_.gates[net - flat_.first_gate];
        const Block& block = *lowered_.variant(flat_.gate_instances[net - flat_.first_gate]).block;
        const bool selects = gate.is_update || block.nodes[gate.node].op == Op::select;
        return selects && gate.kind != GateKind::inverter ? &gate : nullptr;
    }

    /// Selecting a constant is an AND or an OR, and a flip-flop has a pin for one of the two.
    Net take_reset(Net net) {
        const Gate* first = selection(net);
        for (const Gate* gate = first;
             gate != nullptr && gate->kind == first->kind && gate->kind != GateKind::mux2;
             gate = selection(net)) {
            const auto [data, condition] = std::ranges::minmax(
                gate->inputs[0], gate->inputs[1], {}, [&](Net input) { return loads_[input]; });
            roots_.push_back(condition);
            net = replacements_[net] = data;
        }
        return net;
    }

    /// A register that holds has its enable as its last update. Synthesis also gives that pin any
    /// selection of a flip-flop's own value, as in the bits that u ← u + 1 leaves alone.
    void take_enable(Net input, Net flip_flop) {
        for (pending_.assign(1, input); !pending_.empty();) {
            const Net net = pending_.back();
            pending_.pop_back();
            const Gate* gate = selection(net);
            if (gate == nullptr || gate->kind != GateKind::mux2) continue;
            const auto [condition, if_one, if_zero] = gate->inputs;
            if (if_one == flip_flop || if_zero == flip_flop) {
                roots_.push_back(condition);
                replacements_[net] = if_one == flip_flop ? if_zero : if_one;
            }
            pending_.insert(pending_.end(), {if_one, if_zero});
        }
    }

    const LoweredCircuit& lowered_;
    const FlatNetlist& flat_;
    std::vector<Net>& roots_;
    std::vector<std::uint32_t> loads_;
    std::vector<Net> replacements_;
    std::vector<Net> pending_;
};

}  // namespace

LutLogic::LutLogic(const LoweredCircuit& lowered) {
    FlatNetlist flat(lowered);
    std::vector<Net> replacements = ControlPins(lowered, flat, roots).take_replacements();
    first_flip_flop = flat.first_flip_flop;
    first_gate = flat.first_gate;
    gates = std::move(flat.gates);
    for (std::size_t i = 0; i < gates.size(); ++i) {
        gates[i].is_mask = !gates[i].is_core(*lowered.variant(flat.gate_instances[i]).block);
        for (Net& input : gates[i].inputs) input = replacements[input];
        Net& own = replacements[first_gate + i];
        own = gates[i].kind == GateKind::inverter ? gates[i].inputs[0] : replacements[own];
    }
    for (const std::vector<Net>& port : flat.outputs) {
        for (const Net net : port) outputs.push_back(replacements[net]);
    }
    for (Net& root : roots) root = replacements[root];
    roots.insert(roots.end(), outputs.begin(), outputs.end());
    std::ranges::sort(roots);
    roots.erase(std::ranges::unique(roots).begin(), roots.end());
}

std::vector<std::uint32_t> LutLogic::count_loads() const {
    std::vector<std::uint32_t> loads(first_gate + gates.size());
    for (const Net root : roots) ++loads[root];
    for (Net net = loads.size(); net-- > first_gate;) {
        if (loads[net] == 0) continue;
        for (const Net input : gates[net - first_gate].inputs) ++loads[input];
    }
    return loads;
}

}  // namespace gfsim::circuit
