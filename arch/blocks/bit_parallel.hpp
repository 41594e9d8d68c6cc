#pragma once

#include <string>

#include "arch/parameter.hpp"
#include "circuit/operations.hpp"

// A bit-parallel design has registers at both ends. It has latency 1, and can be loaded at every
// edge: a load does not cancel the one before it.

namespace gfsim::arch {

/// Adds an input, and returns the register that takes it at `start`.
circuit::Word registered_input(circuit::Builder& builder, const std::string& name, int width);

/// Adds the outputs `done` and `result`, which follow a load by one clock.
void registered_result(circuit::Builder& builder, circuit::Word value);

/// The parameter "cutoff" of the subquadratic multipliers.
Parameter schoolbook_cutoff();

}  // namespace gfsim::arch
