// From what an architecture builds to the block that its parameters ask for.
#pragma once

#include "arch/architecture.hpp"

namespace gfsim::arch {

/// Builds it, and runs the passes that its parameters select.
circuit::Block assemble(const Architecture& architecture, const Params& params);

/// The same, for an owner that runs one operation at a time and may abandon it: what comes with
/// `done` belongs to the last `start`, except in the clock that follows a restart.
circuit::Block assemble_unit(const Architecture& architecture, const Params& params);

}  // namespace gfsim::arch
