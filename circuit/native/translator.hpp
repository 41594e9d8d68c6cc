#pragma once

#include "base/isa.hpp"
#include "circuit/engine/plans.hpp"
#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::native {

/// As engine::Program::repeat.
using Code = std::int64_t (*)(const engine::Limb* flag, engine::Limb mask, std::int64_t most);

/// The schedule as x86-64 code for a level above the portable one, which lasts as long as the
/// arena. Addresses, shifts and masks are constants of the code, and no step is dispatched. Null if
/// the system refuses to make memory executable.
Code translate(const Circuit& circuit, engine::Schedule schedule, engine::Arena& arena,
               engine::Plans& plans, Isa isa);

}  // namespace gfsim::circuit::native
