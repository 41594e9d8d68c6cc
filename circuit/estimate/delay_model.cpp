#include "circuit/estimate/delay_model.hpp"

#include <limits>

namespace gfsim::circuit {

DelayModel::DelayModel(const CellTechnology& technology)
    : flip_flop_{{},
                 static_cast<float>(technology.load.input_pf.flip_flop),
                 static_cast<float>(technology.load.limit_pf.flip_flop),
                 technology.load.delay_ns_per_pf.flip_flop},
      doubling_ns_(technology.fan_out_delay_ns),
      doublings_per_ns_(std::isnormal(doubling_ns_) ? 1 / doubling_ns_ : 0) {
    const LoadFigures& load = technology.load;
    for (std::size_t i = 0; i < gates_.size(); ++i) {
        const auto kind = static_cast<GateKind>(i);
        const double own_ns = figure_for(kind, technology.delay_ns);
        // An AND is timed as a NAND already, so a compound cell is no faster.
        const double share = kind == GateKind::and2 ? 1 : figure_for(kind, technology.inner_delay);
        gates_[i] = {{own_ns, own_ns * share},
                     static_cast<float>(figure_for(kind, load.input_pf.gate)),
                     static_cast<float>(figure_for(kind, load.limit_pf.gate)),
                     figure_for(kind, load.delay_ns_per_pf.gate)};
    }
    // Loads are divided by it, and a tiny one would be zero as a float.
    float& xor_input_pf = gates_[static_cast<std::size_t>(GateKind::xor2)].input_pf;
    xor_input_pf = std::max(xor_input_pf, std::numeric_limits<float>::min());
}

}  // namespace gfsim::circuit
