#include "circuit/verify/timing_independence.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "circuit/driver.hpp"
#include "circuit/gates/flat_netlist.hpp"
#include "circuit/verify/multilinearity.hpp"

namespace gfsim::circuit {
namespace {

/// Marks `root` and all that it depends on. `for_each_source(vertex, visit)` gives the edges.
template <typename ForEachSource>
std::vector<bool> cone_of(std::uint32_t root, std::size_t vertices,
                          const ForEachSource& for_each_source) {
    std::vector<bool> is_in_cone(vertices);
    std::vector<std::uint32_t> pending;
    const auto visit = [&](std::uint32_t vertex) {
        if (is_in_cone[vertex]) return;
        is_in_cone[vertex] = true;
        pending.push_back(vertex);
    };
    for (visit(root); !pending.empty();) {
        const std::uint32_t vertex = pending.back();
        pending.pop_back();
        for_each_source(vertex, visit);
    }
    return is_in_cone;
}

bool reaches_by_words(const Circuit& circuit, const Ports& ports, int output) {
    std::unordered_map<Signal, Signal> next_values;
    for (const Circuit::Register& reg : circuit.registers()) next_values[reg.value] = reg.next;
    const auto for_each_source = [&](Signal signal, const auto& visit) {
        for (const Signal operand : circuit.operands(signal)) visit(operand);
        if (circuit.node(signal).op == Op::state) visit(next_values.at(signal));
    };
    const Block& top = circuit.top();
    const std::vector<bool> cone = cone_of(circuit.driver(0, top.outputs[output].node),
                                           circuit.signal_count(), for_each_source);
    return std::ranges::any_of(ports.operands, [&](const Ports::Data& operand) {
        return cone[circuit.driver(0, top.inputs[operand.index].node)];
    });
}

bool reaches_by_bits(const FlatNetlist& flat, const Ports& ports, int output) {
    const auto for_each_source = [&](Net net, const auto& visit) {
        if (net >= flat.first_gate) {
            for (const Net input : flat.gates[net - flat.first_gate].inputs) visit(input);
        } else if (net >= flat.first_flip_flop) {
            const Net input = flat.flip_flop_inputs[net - flat.first_flip_flop];
            if (input != unused_net) visit(input);
        }
    };
    const std::vector<bool> cone =
        cone_of(flat.outputs[output].front(), flat.net_count(), for_each_source);
    return std::ranges::any_of(ports.operands, [&](const Ports::Data& operand) {
        const auto end = cone.begin() + flat.inputs[operand.index + 1];
        return std::find(cone.begin() + flat.inputs[operand.index], end, true) != end;
    });
}

}  // namespace

bool end_is_independent_of_operands(const LoweredCircuit& lowered) {
    const Ports ports(lowered.circuit().top());
    const std::array handshakes{ports.end, ports.stream.ready, ports.stream.key_ready};
    return std::ranges::none_of(handshakes, [&](int output) {
        // Words are far fewer than gates, and settle it unless one holds both control and data.
        return output != Ports::none && reaches_by_words(lowered.circuit(), ports, output) &&
               reaches_by_bits(FlatNetlist(lowered), ports, output);
    });
}

bool always_takes(const Circuit& circuit, int latency_cycles) {
    const Ports ports(circuit.top());
    if (ports.end == Ports::none || !reaches_by_words(circuit, ports, ports.end)) return true;
    const FlatNetlist flat((LoweredCircuit(circuit)));
    // A marker that is shifted through an operand's register has such a path, and takes no notice.
    return !reaches_by_bits(flat, ports, ports.end) ||
           show_function_of_operands(circuit.top(), flat, latency_cycles) == latency_cycles;
}

}  // namespace gfsim::circuit
