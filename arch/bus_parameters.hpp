// The settings of the platform that are built into the circuit.
#pragma once

#include <string>
#include <string_view>

#include "arch/parameter.hpp"

namespace gfsim::arch {

Parameter bus_protocol();  ///< bus.protocol

bool has_bus(const Params& platform);

/// Whether the circuit depends on this key of the platform.
bool is_built_in(const Params& platform, std::string_view key);

/// Why the bus's standard rules these settings out, or empty.
std::string objection_to_bus(const Params& platform);

}  // namespace gfsim::arch
