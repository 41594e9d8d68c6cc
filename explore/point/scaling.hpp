// The figures of a record that follow from its others.
#pragma once

#include "explore/point/record.hpp"

namespace gfsim::explore {

/// That of `clock_mhz`, or else the least.
std::optional<double> clock_period_ns(const Record& record);

/// Whether the design can run at its `clock_mhz`.
bool reaches_clock(const Record& record);

/// Sets the times and the throughput of one instance, from its clocks and their period.
void add_times(Record& record);

/// Makes the figures of one accelerator those of so many.
void replicate(Record& record, int instances);

/// As it would be with so many times its area and its critical path.
Record rescaled(Record record, double area_factor, double path_factor);

}  // namespace gfsim::explore
