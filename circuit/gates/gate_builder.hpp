#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit {

/// Adds gates to a netlist, folding constants as it goes.
class GateBuilder {
public:
    GateBuilder(Net first_gate, std::size_t expected_gates);

    /// The gates that follow belong to this node.
    void begin_node(NodeId node, Role role);

    /// The gates that follow choose what this register takes.
    void begin_updates(NodeId reg);

    Net and_of(Net a, Net b);
    Net or_of(Net a, Net b);
    Net xor_of(Net a, Net b);
    Net not_of(Net a);
    /// One inverter for all who ask for the same net.
    Net shared_not_of(Net a);
    Net mux(Net condition, Net if_one, Net if_zero);
    /// An AND that counts as support, whatever its node.
    Net mask(Net enable, Net a);
    /// One like `gate`, whose inputs are looked up in `renamed`.
    Net copy(const Gate& gate, std::span<const Net> renamed);
    /// Says that a net from outside comes after so many core gates.
    void set_arrival(Net net, int levels) { depths_[net] = levels * core_gate_depth; }
    /// A tree of AND, OR or XOR gates that joins the earliest terms first.
    Net tree(GateKind kind, std::span<const Net> terms);

    std::vector<Gate> take_gates() { return std::move(gates_); }

private:
    /// A core gate outweighs any path of support gates, so that the trees of the core are the
    /// same whatever surrounds it.
    using Depth = std::uint32_t;
    static constexpr Depth core_gate_depth = 1 << 10;

    Net add(GateKind kind, Net a, Net b = low_net, Net c = low_net);
    Net join(GateKind kind, Net a, Net b);

    std::vector<Gate> gates_;
    std::vector<Depth> depths_;
    std::unordered_map<Net, Net> inverses_;
    NodeId node_ = 0;
    Depth gate_depth_ = 1;
    bool masking_ = false;
    bool updating_ = false;
    std::vector<std::uint64_t> ranked_;
    std::vector<Net> joined_;
};

}  // namespace gfsim::circuit
