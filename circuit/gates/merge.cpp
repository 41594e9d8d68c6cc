#include "circuit/gates/merge.hpp"

#include <bit>
#include <numeric>
#include <utility>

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

/// A list of gates in which index_of puts none twice. This is the inner loop of a sweep.
class DistinctGates {
public:
    DistinctGates(std::vector<Gate>& gates, Net first_gate, std::size_t most)
        : gates_(gates), first_readers_(first_gate + most) {
        gates_.reserve(most);
    }

    std::uint32_t add(const Gate& gate) {
        gates_.push_back(gate);
        return static_cast<std::uint32_t>(gates_.size() - 1);
    }

    std::uint32_t index_of(Gate gate) {
        auto& [a, b, c] = gate.inputs;
        if (gate.kind <= GateKind::or2 && a > b) std::swap(a, b);
        std::uint32_t* entry = &first_readers_[std::max({a, b, c})];
        if (!is_place_for(*entry, gate)) {
            if (2 * hashed_ > slots_.size()) grow();
            entry = &slot_for(gate);
            hashed_ += *entry == 0 ? 1 : 0;
        }
        if (*entry == 0) *entry = add(gate) + 1;
        return *entry - 1;
    }

private:
    bool is_place_for(std::uint32_t entry, const Gate& gate) const {
        if (entry == 0) return true;
        const auto [a, b, c] = gates_[entry - 1].inputs;
        return a == gate.inputs[0] && b == gate.inputs[1] && c == gate.inputs[2] &&
               gates_[entry - 1].kind == gate.kind;
    }

    std::uint32_t& slot_for(const Gate& gate) {
        const auto [a, b, c] = gate.inputs;
        const std::uint64_t key = (std::uint64_t{a} << 32 | b) + c;
        const std::size_t last = slots_.size() - 1;
        std::size_t slot = key * 0x9e3779b97f4a7c15 >> std::countl_zero(last);
        while (!is_place_for(slots_[slot], gate)) slot = (slot + 1) & last;
        return slots_[slot];
    }

    void grow() {
        for (const std::uint32_t entry :
             std::exchange(slots_, std::vector<std::uint32_t>(4 * slots_.size()))) {
            if (entry != 0) slot_for(gates_[entry - 1]) = entry;
        }
    }

    std::vector<Gate>& gates_;
    // An entry is one more than a gate's index. Most gates are the first to read their latest
    // input, and are found by that net, which is in the cache. The others are hashed.
    std::vector<std::uint32_t> first_readers_;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(4096);
    std::size_t hashed_ = 0;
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
    DistinctGates distinct(variant.netlist.gates, first_gate, gates.size());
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
