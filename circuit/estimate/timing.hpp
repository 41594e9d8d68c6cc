#pragma once

#include <span>
#include <vector>

#include "circuit/estimate/delay_model.hpp"
#include "circuit/estimate/loading.hpp"

namespace gfsim::circuit {

/// Gates that are timed together: the flat ones, or those that stay inside one variant.
struct TimedGates {
    std::span<const Gate> gates;
    /// By gate.
    std::span<const std::uint8_t> is_inner;
    /// By net. The gates drive the last ones.
    std::span<const std::uint32_t> fan_out;
    std::vector<NetLoad> loads;

    Net net(std::size_t gate) const { return loads.size() - gates.size() + gate; }

    /// Of a gate and its buffers.
    double delay_ns(const DelayModel& model, std::size_t gate) const {
        return model.delay_ns(model.gate(gates[gate].kind), is_inner[gate] != 0, loads[net(gate)],
                              fan_out[net(gate)]);
    }
};

/// Static timing from inputs and flip-flops to outputs and flip-flops. It runs backwards, since a
/// net's delay depends on how much time its loads have.
struct Timing {
    /// The loading must outlive this.
    Timing(const Loading& loading, const CellTechnology& technology);

    /// What its load adds to a flip-flop. An input is taken to come from one.
    double source_delay_ns(Net net) const {
        return model.delay_ns(model.flip_flop(), false, flat.loads[net], flat.fan_out[net]);
    }

    const Loading& loading;
    DelayModel model;
    /// By variant.
    std::vector<TimedGates> inside;
    TimedGates flat;
    /// Without the register overhead.
    double longest_ns = 0;
    /// The flat net at which the longest path starts; low_net if the outputs are constant.
    Net critical_source = low_net;
};

}  // namespace gfsim::circuit
