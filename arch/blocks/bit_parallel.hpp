#pragma once

#include <string>

#include "circuit/operations.hpp"

// The registers at both ends of a bit-parallel design. It has latency 1, and can be loaded at every
// edge: a load does not cancel the one before it.

namespace gfsim::arch {

/// Adds an input, and returns the register that takes it at `start`.
circuit::Word registered_input(circuit::Builder& builder, const std::string& name, int width);

/// Adds the outputs `done` and `result`, which follow a load by one clock.
void registered_result(circuit::Builder& builder, circuit::Word value);

}  // namespace gfsim::arch
