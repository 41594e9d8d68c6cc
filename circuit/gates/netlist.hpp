#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// One wire. In every netlist the three below come first, then the other sources, then the gates.
using Net = std::uint32_t;

constexpr Net low_net = 0;
constexpr Net high_net = 1;
constexpr Net reset_net = 2;
constexpr Net first_input_net = 3;
/// In place of the driver of something that nothing uses.
constexpr Net unused_net = ~Net{0};

constexpr bool is_constant(Net net) {
    return net <= high_net;
}

enum class GateKind : std::uint8_t { and2, xor2, or2, inverter, mux2 };

/// Bit by bit.
constexpr std::uint64_t output_of(GateKind kind, std::uint64_t a, std::uint64_t b,
                                  std::uint64_t c) {
    const std::array<std::uint64_t, 5> by_kind{a & b, a ^ b, a | b, ~a, (a & b) | (~a & c)};
    return by_kind[static_cast<std::size_t>(kind)];
}

struct Gate {
    /// A multiplexer's are the condition, if one, and if zero. Those that a gate lacks are low_net.
    std::array<Net, 3> inputs;
    /// The node that it was lowered from; for an update, the register's value.
    NodeId node : 27;
    GateKind kind : 3;
    /// A mask is a support gate inside a core operation.
    bool is_mask : 1;
    /// It chooses what a register takes, and is a support gate.
    bool is_update : 1;

    int section(const Block& block) const {
        if (is_update) return Block::multiplexer_section;
        return is_mask ? Block::mask_section : block.nodes[node].section;
    }
    bool is_core(const Block& block) const {
        return block.sections[section(block)].role == Role::core;
    }
};

/// Where the bits of a block's ports and registers are, in every netlist of that block. Each list
/// holds the first bit of each item, and then its own end.
struct Pins {
    explicit Pins(const Block& block);

    // Sources, as nets.
    std::vector<Net> inputs;
    /// For each child, its outputs in the order of its own sinks.
    std::vector<Net> child_outputs;
    std::vector<Net> registers;

    // Sinks, as indices into Netlist::sinks.
    std::vector<std::uint32_t> outputs;
    /// For each child, its inputs in the order of its own nets.
    std::vector<std::uint32_t> child_inputs;

    Net first_flip_flop() const { return registers.front(); }
    Net first_gate() const { return registers.back(); }
    /// The flip-flops' inputs are the last sinks.
    std::uint32_t first_flip_flop_sink() const { return child_inputs.back(); }
    std::uint32_t sink_of(Net flip_flop) const {
        return first_flip_flop_sink() + flip_flop - first_flip_flop();
    }
};

/// The item that a bit belongs to, given one of the lists of Pins.
int item_at(const std::vector<std::uint32_t>& starts, std::uint32_t bit);

/// The gates of one block, without those of its children.
struct Netlist {
    /// Gate i drives the net Pins::first_gate() + i, and comes after those that drive it.
    std::vector<Gate> gates;
    std::vector<Net> sinks;
};

}  // namespace gfsim::circuit
