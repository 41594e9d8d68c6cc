#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "arch/design.hpp"
#include "explore/cli/command.hpp"
#include "explore/point/design_text.hpp"

// Arguments that several commands share.

namespace gfsim::explore {

/// The design that the operands ARCH KEY=VALUE... name.
arch::Design design_from(const Arguments& arguments);
/// The same for a command that has no platform around the circuit, and so refuses its keys,
/// except those of a bus that is built in.
arch::Design circuit_from(const Arguments& arguments);

Option json_option();
Option no_report_option();
Option seed_option();
std::uint64_t seed_from(const Arguments& arguments);
Option jobs_option();
/// By default, the processors that this process may use.
int jobs_from(const Arguments& arguments);

}  // namespace gfsim::explore
