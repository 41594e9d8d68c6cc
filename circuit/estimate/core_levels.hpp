#pragma once

#include "circuit/estimate/loading.hpp"

namespace gfsim::circuit {

struct CoreLevels {
    int and_levels = 0;
    int xor_levels = 0;
};

/// Of the path with the most core AND and XOR gates; among those, with the most XOR gates.
CoreLevels core_levels(const Loading& loading);

}  // namespace gfsim::circuit
