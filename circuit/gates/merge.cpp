#include "circuit/gates/merge.hpp"

#include <bit>
#include <numeric>

namespace gfsim::circuit {
namespace {

/// The furthest that a net leads.
enum class Reach : std::uint8_t { nothing, flip_flop, boundary };

std::vector<Reach> find_reach(const Pins& pins, const Netlist& netlist,
                              std::string_view used_sinks) {
    const Net first_gate = pins.first_gate();
    std::vector<Reach> reach(first_gate + netlist.gates.size(), Reach::nothing);
    for (std::size_t sink = netlist.sinks.size(); sink-- > 0;) {
        if (used_sinks[sink] == 0) continue;
        reach[netlist.sinks[sink]] =
            sink < pins.first_flip_flop_sink() ? Reach::boundary : Reach::flip_flop;
    }
    for (std::size_t i = netlist.gates.size(); i-- > 0;) {
        const Reach own = reach[first_gate + i];
        for (const Net input : netlist.gates[i].inputs) {
            if (reach[input] < own) reach[input] = own;
        }
    }
    return reach;
}

void count(GateCounts& counts, GateKind kind) {
    static constexpr std::array members{&GateCounts::and_gates, &GateCounts::xor_gates,
                                        &GateCounts::or_gates, &GateCounts::inverters,
                                        &GateCounts::mux_gates};
    ++(counts.*members[static_cast<std::size_t>(kind)]);
}

/// A list of gates in which index_of puts none twice.
class DistinctGates {
public:
    DistinctGates(std::vector<Gate>& gates, std::size_t most)
        : gates_(gates), slots_(std::bit_ceil(most + most / 4 + 2)) {
        gates_.reserve(most);
    }

    std::uint32_t add(const Gate& gate) {
        gates_.push_back(gate);
        return static_cast<std::uint32_t>(gates_.size() - 1);
    }

    std::uint32_t index_of(Gate gate) {
        auto& [a, b, c] = gate.inputs;
        if (gate.kind <= GateKind::or2 && a > b) std::swap(a, b);
        const std::uint64_t key = (std::uint64_t{a} << 32 | b) + c;
        const std::size_t last = slots_.size() - 1;
        for (std::size_t slot = key * 0x9e3779b97f4a7c15 >> std::countl_zero(last);; ++slot) {
            std::uint32_t& entry = slots_[slot & last];
            if (entry == 0) {
                entry = add(gate) + 1;
                return entry - 1;
            }
            const Gate& other = gates_[entry - 1];
            if (other.inputs == gate.inputs && other.kind == gate.kind) return entry - 1;
        }
    }

private:
    std::vector<Gate>& gates_;
    /// One more than a gate's index; open addressing, because this is the inner loop of a sweep.
    std::vector<std::uint32_t> slots_;
};

void count_flip_flops(std::string_view used_sinks, Variant& variant) {
    const Block& block = *variant.block;
    for (std::size_t i = 0; i < block.registers.size(); ++i) {
        const Node& reg = block.nodes[block.registers[i].value];
        const std::string_view marks =
            used_sinks.substr(variant.pins.sink_of(variant.pins.registers[i]), reg.width);
        const std::int64_t used = std::accumulate(marks.begin(), marks.end(), 0);
        variant.described[reg.section].flip_flops += used;
        variant.merged[reg.section].flip_flops += used;
    }
}

}  // namespace

Variant make_variant(const Block& block, const Netlist& netlist, std::string_view used_sinks,
                     Twins twins) {
    Variant variant{&block, Pins(block)};
    const std::vector<Gate>& gates = netlist.gates;
    const Net first_gate = variant.pins.first_gate();
    const std::vector<Reach> reach = find_reach(variant.pins, netlist, used_sinks);

    variant.described.resize(block.sections.size());
    variant.merged.resize(block.sections.size());
    count_flip_flops(used_sinks, variant);

    std::vector<Net> renamed(reach.size());
    std::iota(renamed.begin(), renamed.begin() + first_gate, 0);
    DistinctGates distinct(variant.netlist.gates, gates.size());
    for (const Reach wanted : {Reach::boundary, Reach::flip_flop}) {
        variant.boundary_gates = variant.netlist.gates.size();
        for (std::size_t i = 0; i < gates.size(); ++i) {
            if (reach[first_gate + i] != wanted) continue;
            Gate gate = gates[i];
            for (Net& input : gate.inputs) input = renamed[input];
            count(variant.described[gate.section(block)], gate.kind);
            renamed[first_gate + i] = first_gate + (twins == Twins::merged ? distinct.index_of(gate)
                                                                           : distinct.add(gate));
        }
    }
    for (const Gate& gate : variant.netlist.gates)
        count(variant.merged[gate.section(block)], gate.kind);
    for (std::size_t sink = 0; sink < used_sinks.size(); ++sink) {
        variant.netlist.sinks.push_back(used_sinks[sink] != 0 ? renamed[netlist.sinks[sink]]
                                                              : unused_net);
    }
    return variant;
}

}  // namespace gfsim::circuit
