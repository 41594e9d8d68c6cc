// The way back from gates to a block.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "circuit/builder.hpp"
#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit {

/// Gates without registers. Its nets are the constants, its input bits from first_input_net on, and
/// then the gates, each after those that drive it. In a core node, masks are support gates.
struct Network {
    int input_bits = 0;
    std::vector<Gate> gates;
    std::vector<Net> outputs;

    Net first_gate() const { return first_input_net + input_bits; }
    std::size_t net_count() const { return first_gate() + gates.size(); }
};

/// The node that holds it, which lowering copies as it is.
Word network(Network gates, Word input);

/// Of a block without registers or children: all its inputs and all its outputs, end to end.
Network network_of(const Block& block);

/// Without the gates that no output needs.
Network trimmed(Network gates);

/// Given the values of the nets before the gates, in 64 lanes, adds those of the gates.
void evaluate(std::span<const Gate> gates, std::vector<std::uint64_t>& values);

/// The same for the number of gates on the longest path to each net.
void add_levels(std::span<const Gate> gates, std::vector<int>& levels);

}  // namespace gfsim::circuit
