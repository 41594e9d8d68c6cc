// What stepping a block on a few random operands shows of its timing. It needs no reference.
#pragma once

#include <optional>

#include "circuit/circuit.hpp"

namespace gfsim::circuit {

/// The edges from a load to its end, if they are the same for a few operands and at most `limit`.
std::optional<int> fixed_latency(const Circuit& circuit, int limit);

/// Of operations that are loaded a fixed number of edges apart, those that end on time with the
/// results that they have alone.
enum class Survivors { none, last, all };
Survivors survivors(const Circuit& circuit, int latency, int edges_apart);

}  // namespace gfsim::circuit
