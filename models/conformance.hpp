#pragma once

#include "arch/design.hpp"
#include "base/isa.hpp"
#include "circuit/circuit.hpp"
#include "models/operation.hpp"

// The checks that every architecture must pass, a user's own included. They need no SystemC.

namespace gfsim::models {

constexpr std::int64_t small_design_gates = 40'000;

/// A small feasible design, with parameters drawn from the architecture's own declarations.
/// Throws Infeasible if none is found.
arch::Design random_design(const arch::Architecture& architecture, Generator& generator,
                           std::int64_t max_gates = small_design_gates);

/// Runs random and edge-case operations back to back, after a pause, after a restart and after a
/// reset in mid-operation. If they overlap, it also streams them at the declared interval, with
/// gaps, and with resets while several are in flight. A stream gets messages of many lengths,
/// with stalls on every port, changes of key, and resets.
///
/// Throws CircuitError, naming the cause, unless every result is the
/// reference's, `done` is high for exactly one clock, each operation takes as long as it does
/// alone, and the two engines agree on every register in every clock.
void check_conformance(const arch::Design& design, const circuit::Circuit& circuit,
                       Generator& generator, Isa isa = active_isa());

}  // namespace gfsim::models
