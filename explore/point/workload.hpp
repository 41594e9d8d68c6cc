#pragma once

#include <cstdint>

#include "arch/design.hpp"
#include "circuit/estimate/workload.hpp"

namespace gfsim::explore {

/// The seed's random operations, for a design whose mean latency and interval have been measured.
/// The design must outlive it.
circuit::Workload workload_of(const arch::Design& design, std::uint64_t seed, double latency_cycles,
                              double interval_cycles);

}  // namespace gfsim::explore
