#pragma once

#include <span>
#include <vector>

#include "circuit/gates/gate_builder.hpp"

namespace gfsim::circuit {

using Nets = std::span<const Net>;

/// The one lowering of each operation that is not a source. `out` starts as all low_net.
void lower_operation(GateBuilder& gates, const Node& node, const std::vector<Nets>& operands,
                     std::span<Net> out);

/// The part of it for Op::sliding.
void lower_sliding(GateBuilder& gates, const SlidingForm& form, const std::vector<Nets>& operands,
                   std::span<Net> out);

}  // namespace gfsim::circuit
