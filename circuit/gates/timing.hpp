#pragma once

#include <array>
#include <vector>

#include "circuit/cost.hpp"
#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// What a path pays on its way.
struct DelayModel {
    /// By GateKind.
    std::array<double, 5> gate{};
    /// For each doubling of the fan-out of a net, whatever drives it.
    double fan_out = 0;
    /// Support gates then cost nothing.
    bool core_only = false;
};

/// Static timing from inputs and flip-flops to outputs and flip-flops. Logic that stays inside a
/// block is timed once for all its instances; only what crosses their boundaries is laid flat.
class TimingAnalysis {
public:
    /// The circuit must outlive this.
    explicit TimingAnalysis(const LoweredCircuit& lowered);

    /// The nets along the longest path. It is empty only if the outputs are constant.
    std::vector<PathStep> longest_path(const DelayModel& model) const;

private:
    class Walk;

    const LoweredCircuit& lowered_;
    FlatNetlist flat_;
    /// By variant and net, the loads inside the block; and by flat net, all of them.
    std::vector<std::vector<std::uint32_t>> local_fan_out_;
    std::vector<std::uint32_t> flat_fan_out_;
};

}  // namespace gfsim::circuit
