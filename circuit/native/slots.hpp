#pragma once

#include <span>

#include "circuit/engine/schedule.hpp"

namespace gfsim::circuit::native {

/// Moves short-lived values of one limb into the slots, each of which serves many in turn.
void share_slots(engine::Schedule& schedule, std::span<engine::Limb> slots);

}  // namespace gfsim::circuit::native
