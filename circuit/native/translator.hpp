#pragma once

#include <optional>

#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::native {

/// The schedule as x86-64 code for the avx2 level. Addresses, shifts and
/// masks are constants of the code, and no step is dispatched. Empty if the system refuses to make
/// memory executable.
std::optional<engine::Program> translate(const Circuit& circuit, engine::Schedule& schedule,
                                         engine::Arena& arena, engine::Plans& plans);

}  // namespace gfsim::circuit::native
