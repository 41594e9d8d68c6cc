#pragma once

#include "circuit/estimate/timing.hpp"

namespace gfsim::circuit {

/// The loads that synthesis spends area on, in XOR inputs and over the whole design.
struct DrivenLoad {
    /// On the nets that have buffers.
    double buffered = 0;
    /// On XOR gates, after the first input, where a larger cell would shorten the clock period.
    double critical = 0;
};

DrivenLoad driven_load(const Timing& timing);

}  // namespace gfsim::circuit
