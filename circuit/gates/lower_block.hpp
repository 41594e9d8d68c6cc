#pragma once

#include <span>
#include <vector>

#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit {

class GateBuilder;

/// One block as gates, with constants folded and nothing yet dropped.
class LoweredBlock {
public:
    /// `input_nets` has, for each input bit, a constant or else the bit's own net.
    LoweredBlock(const Block& block, std::span<const Net> input_nets);
    /// With no input constant.
    explicit LoweredBlock(const Block& block);

    std::span<const Net> nets(NodeId node) const {
        return {nets_.data() + first_net_[node], nets_.data() + first_net_[node + 1]};
    }

    const Block* block;
    Pins pins;
    Netlist netlist;

private:
    void lower_updates(const Block::Register& reg, GateBuilder& gates,
                       std::vector<Net>& inputs) const;
    void lower_source(const Node& node, std::span<const Net> input_nets, std::span<Net> out) const;

    std::vector<Net> nets_;
    std::vector<std::size_t> first_net_;
};

}  // namespace gfsim::circuit
