#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/bits.hpp"

namespace gfsim::models {

/// Keyed by port.
using Values = std::map<std::string, Bits>;

enum class Timing { loosely_timed, approximately_timed, clocked };

/// Inverts one bit of a register after the given edge of an operation; edge 0 loads the operands.
struct Fault {
    std::string register_path;
    int bit;
    std::int64_t cycle;
};

}  // namespace gfsim::models
