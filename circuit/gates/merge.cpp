#include "circuit/gates/merge.hpp"

#include <bit>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

namespace gfsim::circuit {
namespace {

/// The furthest that a net leads. Each includes the bits of the one before.
enum Reach : std::uint8_t { reaches_nothing = 0, reaches_flip_flop = 1, reaches_boundary = 3 };

std::vector<std::uint8_t> find_reach(const Pins& pins, const Netlist& netlist,
                                     std::string_view used_sinks) {
    std::vector<std::uint8_t> by_net(pins.first_gate() + netlist.gates.size(), reaches_nothing);
    const std::span reach(by_net);
    for (std::size_t sink = 0; sink < netlist.sinks.size(); ++sink) {
        if (used_sinks[sink] == 0) continue;
        reach[netlist.sinks[sink]] |=
            sink < pins.first_flip_flop_sink() ? reaches_boundary : reaches_flip_flop;
    }
    std::size_t net = reach.size();
    for (const Gate& gate : netlist.gates | std::views::reverse) {
        const std::uint8_t own = reach[--net];
        const auto [a, b, c] = gate.inputs;
        reach[a] |= own;
        reach[b] |= own;
        if (c != low_net) reach[c] |= own;
    }
    return by_net;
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

    // The inputs are apart, since a gate that has just been changed in parts is slow to copy.
    std::uint32_t add(const Gate& like, Net a, Net b, Net c) {
        gates_.push_back(like);
        gates_.back().inputs = {a, b, c};
        return static_cast<std::uint32_t>(gates_.size() - 1);
    }

    std::uint32_t index_of(const Gate& like, Net a, Net b, Net c) {
        const bool is_reversed = like.kind <= GateKind::or2 && a > b;
        const Key key{is_reversed ? b : a, is_reversed ? a : b, c, like.kind};
        std::uint32_t* entry = &first_readers_[std::max({a, b, c})];
        if (!is_place_for(*entry, key)) {
            if (2 * hashed_ > slots_.size()) grow();
            entry = &slot_for(key);
            hashed_ += *entry == 0 ? 1 : 0;
        }
        if (*entry == 0) *entry = add(like, key.a, key.b, key.c) + 1;
        return *entry - 1;
    }

private:
    struct Key {
        Net a, b, c;
        GateKind kind;

        bool operator==(const Key&) const = default;
    };

    Key key_at(std::uint32_t entry) const {
        const Gate& gate = gates_[entry - 1];
        return {gate.inputs[0], gate.inputs[1], gate.inputs[2], gate.kind};
    }

    bool is_place_for(std::uint32_t entry, Key key) const {
        return entry == 0 || key_at(entry) == key;
    }

    std::uint32_t& slot_for(Key key) {
        const std::uint64_t nets = (std::uint64_t{key.a} << 32 | key.b) + key.c;
        const std::size_t last = slots_.size() - 1;
        std::size_t slot = nets * 0x9e3779b97f4a7c15 >> std::countl_zero(last);
        while (!is_place_for(slots_[slot], key)) slot = (slot + 1) & last;
        return slots_[slot];
    }

    void grow() {
        for (const std::uint32_t entry :
             std::exchange(slots_, std::vector<std::uint32_t>(4 * slots_.size()))) {
            if (entry != 0) slot_for(key_at(entry)) = entry;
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

[[gnu::flatten]] Variant make_variant(const Block& block, const Netlist& netlist,
                                      std::string_view used_sinks, Twins twins) {
    Variant variant{&block, Pins(block)};
    const std::vector<Gate>& gates = netlist.gates;
    const Net first_gate = variant.pins.first_gate();
    const std::vector<std::uint8_t> reach = find_reach(variant.pins, netlist, used_sinks);

    variant.described.resize(block.sections.size());
    variant.merged.resize(block.sections.size());
    count_flip_flops(used_sinks, variant);

    std::vector<Net> renamed(reach.size());
    std::iota(renamed.begin(), renamed.begin() + first_gate, 0);
    DistinctGates distinct(variant.netlist.gates, first_gate, gates.size());
    for (const Reach wanted : {reaches_boundary, reaches_flip_flop}) {
        variant.boundary_gates = variant.netlist.gates.size();
        for (std::size_t i = 0; i < gates.size(); ++i) {
            if (reach[first_gate + i] != wanted) continue;
            const Gate& gate = gates[i];
            const auto [a, b, c] = gate.inputs;
            count(variant.described[gate.section(block)], gate.kind);
            renamed[first_gate + i] =
                first_gate + (twins == Twins::merged
                                  ? distinct.index_of(gate, renamed[a], renamed[b], renamed[c])
                                  : distinct.add(gate, renamed[a], renamed[b], renamed[c]));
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
