#include "circuit/estimate/critical_path.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gfsim::circuit {
namespace {

/// The name of the first named signal or register that a node helps to compute.
std::string name_downstream(const Block& block, const Gate& gate) {
    const NodeId node = gate.node;
    if (gate.is_update) return block.registers[block.nodes[node].amount].name + "_next";
    std::vector<bool> reached(block.nodes.size());
    reached[node] = true;
    for (NodeId id = node; id < block.nodes.size(); ++id) {
        for (const NodeId operand : block.nodes[id].operands) {
            if (reached[operand]) reached[id] = true;
        }
        if (reached[id] && block.names.contains(id)) return block.names.at(id);
    }
    for (const Block::Register& reg : block.registers) {
        if (std::ranges::any_of(reg.inputs(), [&](NodeId input) { return reached[input]; }))
            return reg.name + "_next";
    }
    for (const Block::Port& port : block.outputs) {
        if (reached[port.node]) return port.name;
    }
    return block.sections[block.nodes[node].section].name;
}

bool reads(const Gate& gate, Net net) {
    return gate.inputs[0] == net || gate.inputs[1] == net || gate.inputs[2] == net;
}

/// Follows each net to its latest load. Gates come in order, so one pass over them finds the path.
class Trace {
public:
    explicit Trace(const Timing& timing)
        : timing_(timing), loading_(timing.loading), flat_(loading_.flat) {}

    std::vector<PathStep> run() && {
        if (is_constant(timing_.critical_source)) return {};
        add_source(timing_.critical_source);
        const Net crossing = follow(timing_.flat, timing_.critical_source,
                                    [&](std::size_t gate) { return flat_.gate_instances[gate]; });
        if (const std::optional<LocalNet> entry = entry_of(crossing)) {
            follow(inside(entry->instance), entry->net,
                   [&](std::size_t) { return entry->instance; });
        }
        return std::move(path_);
    }

private:
    const TimedGates& inside(int instance) const {
        return timing_.inside[loading_.lowered.variant_index(instance)];
    }

    /// Returns the last net of the path among these gates.
    template <typename InstanceOf>
    Net follow(const TimedGates& timed, Net net, const InstanceOf& instance_of) {
        for (std::size_t i = 0; i < timed.gates.size(); ++i) {
            if (!reads(timed.gates[i], net)) continue;
            const double after_ns = timed.loads[timed.net(i)].latest_ns;
            if (after_ns + timed.delay_ns(timing_.model, i) != remaining_ns_) continue;
            net = timed.net(i);
            add_gate(instance_of(i), timed.gates[i], timed.fan_out[net], after_ns);
        }
        return net;
    }

    /// Where the path goes on from a flat net, unless it ends there.
    std::optional<LocalNet> entry_of(Net net) const {
        for (int instance = 0; instance < flat_.nets.size(); ++instance) {
            const std::vector<Net>& nets = flat_.nets[instance];
            for (Net local = 0; local < nets.size(); ++local) {
                if (nets[local] == net && inside(instance).loads[local].latest_ns == remaining_ns_)
                    return LocalNet{instance, local};
            }
        }
        return std::nullopt;
    }

    void add_gate(int instance, const Gate& gate, std::uint32_t fan_out, double after_ns) {
        static constexpr std::array kinds{"and", "xor", "or", "not", "mux"};
        const Circuit::Instance& owner = loading_.lowered.circuit().instances()[instance];
        remaining_ns_ = after_ns;
        path_.push_back({owner.prefix + name_downstream(*owner.block, gate),
                         kinds[static_cast<std::size_t>(gate.kind)], static_cast<int>(fan_out),
                         timing_.longest_ns - after_ns});
    }

    void add_source(Net net) {
        remaining_ns_ = timing_.flat.loads[net].latest_ns;
        path_.push_back({"rst", "input", static_cast<int>(loading_.flat_fan_out[net]),
                         timing_.longest_ns - remaining_ns_});
        if (net == reset_net) return;
        PathStep& step = path_.back();
        const Circuit& circuit = loading_.lowered.circuit();
        const bool is_input = net < flat_.first_flip_flop;
        const std::vector<Net>& starts = is_input ? flat_.inputs : flat_.registers;
        const int item = item_at(starts, net);
        step.signal = is_input ? circuit.top().inputs[item].name : circuit.registers()[item].path;
        if (starts[item + 1] - starts[item] > 1)
            step.signal += fmt::format("[{}]", net - starts[item]);
        if (!is_input) step.kind = "register";
    }

    const Timing& timing_;
    const Loading& loading_;
    const FlatNetlist& flat_;
    std::vector<PathStep> path_;
    /// From the last step to the end of the path.
    double remaining_ns_ = 0;
};

}  // namespace

std::vector<PathStep> critical_path(const Timing& timing) {
    return Trace(timing).run();
}

}  // namespace gfsim::circuit
