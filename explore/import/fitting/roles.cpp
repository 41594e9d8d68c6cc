#include "explore/import/fitting/roles.hpp"

#include <algorithm>

namespace gfsim::explore {
namespace {

using circuit::Net;

std::vector<bool> find_data(const Pinout& pinout) {
    const Module& module = *pinout.module;
    std::vector<bool> is_data(module.logic.net_count());
    for (const auto& [name, pin] : pinout.operands) {
        for (const Net net : pin.nets) is_data[net] = true;
    }
    for (bool has_spread = true; std::exchange(has_spread, false);) {
        for (Net net = module.logic.first_gate(); const circuit::Gate& gate : module.logic.gates)
            is_data[net++] =
                std::ranges::any_of(gate.inputs, [&](Net input) { return is_data[input]; });
        for (Net net = module.first_flip_flop;
             const Module::FlipFlop& flip_flop : module.flip_flops) {
            if (!is_data[net] &&
                (is_data[flip_flop.data] || is_data[flip_flop.enable] || is_data[flip_flop.clear]))
                has_spread = is_data[net] = true;
            ++net;
        }
    }
    return is_data;
}

}  // namespace

NetRoles::NetRoles(const Pinout& pinout)
    : is_data(find_data(pinout)), reach(is_data.size(), Reach::nothing) {
    const Module& module = *pinout.module;
    std::vector<Net> beyond_flip_flops;
    const auto mark = [&](std::vector<Net> pending, Reach own) {
        while (!pending.empty()) {
            const Net net = pending.back();
            pending.pop_back();
            if (reach[net] != Reach::nothing) continue;
            reach[net] = own;
            if (net >= module.logic.first_gate()) {
                const auto& inputs = module.logic.gates[net - module.logic.first_gate()].inputs;
                pending.insert(pending.end(), inputs.begin(), inputs.end());
            } else if (net >= module.first_undriven()) {
                throw Infeasible(module.undriven[net - module.first_undriven()] + " has no driver");
            } else if (net >= module.first_flip_flop) {
                const Module::FlipFlop& flip_flop = module.flip_flops[net - module.first_flip_flop];
                beyond_flip_flops.insert(beyond_flip_flops.end(),
                                         {flip_flop.data, flip_flop.enable, flip_flop.clear});
            }
        }
    };
    mark(pinout.done.nets, Reach::done);
    for (const auto& [name, pin] : pinout.results) mark(pin.nets, Reach::result);
    while (!beyond_flip_flops.empty()) mark(std::exchange(beyond_flip_flops, {}), Reach::flip_flop);
}

bool NetRoles::is_core(const circuit::Gate& gate) const {
    const auto [a, b, c] = gate.inputs;
    switch (gate.kind) {
    case circuit::GateKind::and2:
    case circuit::GateKind::or2:
        return is_data[a] && is_data[b];
    case circuit::GateKind::xor2:
        return is_data[a] || is_data[b];
    default:
        return is_data[a];
    }
}

}  // namespace gfsim::explore
