#pragma once

#include "circuit/bus/register_map.hpp"

namespace gfsim::models {

namespace registers = circuit::registers;

/// With the secrets of the block's operation, if it names one.
registers::Map register_map_of(const circuit::Block& block);

}  // namespace gfsim::models
