#pragma once

#include "circuit/estimate/timing.hpp"

namespace gfsim::circuit {

/// The longest delay of core gates from an input to a flip-flop, plus that of core gates before an
/// output. This is work that the latency's clocks do not cover.
double io_delay_ns(const Timing& timing);

}  // namespace gfsim::circuit
