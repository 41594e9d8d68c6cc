#include "circuit/gates/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "circuit/gates/gate_figures.hpp"

namespace gfsim::circuit {
namespace {

constexpr double no_path = -std::numeric_limits<double>::infinity();

double log2_of(std::uint32_t fan_out) {
    static const auto small = [] {
        std::array<double, 256> values{};
        for (std::size_t i = 2; i < values.size(); ++i) values[i] = std::log2(i);
        return values;
    }();
    return fan_out < small.size() ? small[fan_out] : std::log2(fan_out);
}

/// The name of the first named signal or register that a node helps to compute.
std::string name_downstream(const Block& block, NodeId node) {
    std::vector<bool> reached(block.nodes.size());
    reached[node] = true;
    for (NodeId id = node; id < block.nodes.size(); ++id) {
        for (const NodeId operand : block.nodes[id].operands) {
            if (reached[operand]) reached[id] = true;
        }
        if (reached[id] && block.names.contains(id)) return block.names.at(id);
    }
    for (const Block::Register& reg : block.registers) {
        if (reached[reg.next]) return reg.name + "_next";
    }
    for (const Block::Port& port : block.outputs) {
        if (reached[port.node]) return port.name;
    }
    return block.sections[block.nodes[node].section].name;
}

/// One analysis: forwards through the flat gates, and backwards through each variant's others.
class Walk {
public:
    Walk(const Loading& loading, const Technology& technology, Timed timed)
        : loading_(loading),
          lowered_(loading.lowered),
          flat_(loading.flat),
          technology_(technology),
          timed_(timed) {
        for (std::size_t i = 0; i < gate_figures.size(); ++i) {
            const auto kind = static_cast<GateKind>(i);
            const double delay_ns = figure_for(kind, technology.delay_ns);
            // An AND is timed as a NAND already, so a compound cell is no faster.
            const double share =
                kind == GateKind::and2 ? 1 : figure_for(kind, technology.inner_delay);
            gate_ns_[i] = {delay_ns, delay_ns * share};
        }
        find_arrivals();
        for (int i = 0; i < lowered_.variants().size(); ++i)
            remaining_.push_back(find_remaining(i));
    }

    std::vector<PathStep> longest_path() const {
        double longest = no_path;
        Net crossing = low_net;
        LocalNet inside{-1, low_net};
        for (const std::vector<Net>& port : flat_.outputs) {
            for (const Net net : port) {
                if (arrival_[net] <= longest) continue;
                longest = arrival_[net];
                crossing = net;
            }
        }
        for (int instance = 0; instance < flat_.nets.size(); ++instance) {
            const std::vector<double>& remaining = remaining_[lowered_.variant_index(instance)];
            for (Net net = 0; net < flat_.nets[instance].size(); ++net) {
                const double total = arrival_[flat_.nets[instance][net]] + remaining[net];
                if (total <= longest) continue;
                longest = total;
                crossing = flat_.nets[instance][net];
                inside = {instance, net};
            }
        }
        if (longest == no_path) return {};
        std::vector<PathStep> path = trace_back(crossing);
        if (inside.instance >= 0) trace_forward(inside, path);
        return path;
    }

private:
    double delay(const Gate& gate, const Block& block, std::uint32_t fan_out,
                 std::uint8_t is_inner) const {
        if (timed_ == Timed::core_only && block.sections[gate.section(block)].role != Role::core)
            return 0;
        const double own_ns = gate_ns_[static_cast<std::size_t>(gate.kind)][is_inner];
        if (fan_out == 1) return own_ns;
        const double weak_drive_ns =
            gate.kind == GateKind::xor2 ? technology_.xor_fan_out_delay_ns : 0;
        return own_ns + technology_.fan_out_delay_ns * log2_of(fan_out) +
               weak_drive_ns * (std::clamp(fan_out, 1U, max_unbuffered_fan_out) - 1);
    }

    /// Of a gate that is not laid flat.
    double inside_delay(int index, std::size_t gate) const {
        const Variant& variant = lowered_.variants()[index];
        const Loading::Local& local = loading_.variants[index];
        return delay(variant.netlist.gates[gate], *variant.block,
                     local.fan_out[variant.pins.first_gate() + gate], local.is_inner[gate]);
    }

    /// An urgent gate is connected to the root of the buffer tree on its input, beside the first
    /// buffer, and sees that input so much earlier.
    double head_start(std::uint32_t input_fan_out, std::uint8_t is_urgent) const {
        if (is_urgent == 0 || input_fan_out <= max_unbuffered_fan_out) return 0;
        return technology_.fan_out_delay_ns * (log2_of(input_fan_out) - 1);
    }

    /// Of one of the inputs of the flat gate that drives `net`.
    double arrival_at(Net net, Net input) const {
        return arrival_[input] - head_start(loading_.flat_fan_out[input],
                                            loading_.flat_is_urgent[net - flat_.first_gate]);
    }

    Net latest_input(Net net) const {
        return std::ranges::max(flat_.gates[net - flat_.first_gate].inputs, {},
                                [&](Net input) { return arrival_at(net, input); });
    }

    void find_arrivals() {
        arrival_.assign(flat_.net_count(), no_path);
        for (Net net = reset_net; net < flat_.first_gate; ++net) {
            arrival_[net] = technology_.fan_out_delay_ns * log2_of(loading_.flat_fan_out[net]);
        }
        for (std::size_t i = 0; i < flat_.gates.size(); ++i) {
            const Block& block = *lowered_.variant(flat_.gate_instances[i]).block;
            const Net net = flat_.first_gate + i;
            arrival_[net] =
                arrival_at(net, latest_input(net)) +
                delay(flat_.gates[i], block, loading_.flat_fan_out[net], loading_.flat_is_inner[i]);
        }
    }

    /// For each net, the longest way to a flip-flop through the gates that are not laid flat.
    std::vector<double> find_remaining(int index) const {
        const Variant& variant = lowered_.variants()[index];
        const Loading::Local& local = loading_.variants[index];
        std::vector<double> remaining(local.fan_out.size(), no_path);
        for (const Net net :
             std::span(variant.netlist.sinks).subspan(variant.pins.first_flip_flop_sink())) {
            if (net != unused_net) remaining[net] = 0;
        }
        for (std::size_t i = variant.netlist.gates.size(); i-- > variant.boundary_gates;) {
            const Gate& gate = variant.netlist.gates[i];
            const Net net = variant.pins.first_gate() + i;
            const double through = remaining[net] + inside_delay(index, i);
            for (const Net input : gate.inputs) {
                remaining[input] =
                    std::max(remaining[input],
                             through - head_start(local.fan_out[input], local.is_urgent[i]));
            }
        }
        return remaining;
    }

    PathStep gate_step(int instance, const Gate& gate, std::uint32_t fan_out,
                       double arrival) const {
        static constexpr std::array kinds{"and", "xor", "or", "not", "mux"};
        const Circuit::Instance& owner = lowered_.circuit().instances()[instance];
        return {owner.prefix + name_downstream(*owner.block, gate.node),
                kinds[static_cast<std::size_t>(gate.kind)], static_cast<int>(fan_out), arrival,
                owner.block->sections[gate.section(*owner.block)].role};
    }

    PathStep source_step(Net net) const {
        const Circuit& circuit = lowered_.circuit();
        PathStep step{"rst", "input", static_cast<int>(loading_.flat_fan_out[net]), arrival_[net]};
        if (net == reset_net) return step;
        const bool is_input = net < flat_.first_flip_flop;
        const std::vector<Net>& starts = is_input ? flat_.inputs : flat_.registers;
        const int item = item_at(starts, net);
        step.signal = is_input ? circuit.top().inputs[item].name : circuit.registers()[item].path;
        if (starts[item + 1] - starts[item] > 1)
            step.signal += fmt::format("[{}]", net - starts[item]);
        if (!is_input) step.kind = "register";
        return step;
    }

    std::vector<PathStep> trace_back(Net net) const {
        std::vector<PathStep> path;
        while (net >= flat_.first_gate) {
            const std::size_t i = net - flat_.first_gate;
            path.push_back(gate_step(flat_.gate_instances[i], flat_.gates[i],
                                     loading_.flat_fan_out[net], arrival_[net]));
            net = latest_input(net);
        }
        path.push_back(source_step(net));
        std::ranges::reverse(path);
        return path;
    }

    void trace_forward(LocalNet from, std::vector<PathStep>& path) const {
        const int index = lowered_.variant_index(from.instance);
        const Variant& variant = lowered_.variants()[index];
        const std::vector<double>& remaining = remaining_[index];
        const Loading::Local& local = loading_.variants[index];
        Net net = from.net;
        for (std::size_t i = variant.boundary_gates; i < variant.netlist.gates.size(); ++i) {
            const Gate& gate = variant.netlist.gates[i];
            if (gate.inputs[0] != net && gate.inputs[1] != net && gate.inputs[2] != net) continue;
            const Net output = variant.pins.first_gate() + i;
            const double own = inside_delay(index, i);
            const double early = head_start(local.fan_out[net], local.is_urgent[i]);
            if (remaining[output] + own - early != remaining[net]) continue;
            path.push_back(gate_step(from.instance, gate, local.fan_out[output],
                                     path.back().arrival_ns + own - early));
            net = output;
        }
    }

    const Loading& loading_;
    const LoweredCircuit& lowered_;
    const FlatNetlist& flat_;
    const Technology& technology_;
    Timed timed_;
    /// By GateKind: of an ordinary gate, and of an inner one.
    std::array<std::array<double, 2>, gate_figures.size()> gate_ns_{};
    std::vector<double> arrival_;
    std::vector<std::vector<double>> remaining_;
};

}  // namespace

std::vector<PathStep> longest_path(const Loading& loading, const Technology& technology,
                                   Timed timed) {
    return Walk(loading, technology, timed).longest_path();
}

}  // namespace gfsim::circuit
