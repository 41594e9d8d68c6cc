#pragma once

#include <map>
#include <string>

#include "arch/params.hpp"
#include "arch/processor/linear_form.hpp"
#include "arch/processor/sequencer.hpp"

namespace gfsim::arch {

/// The Tate pairing, from P in (alpha, beta) and Q in (v, u) to the result in c_0 to c_3.
///
/// A unit is started by the strobe of its name, its `done` is the condition of that name, and its
/// port P is the destination NAME_P. The strobe "ca_e" is the CA unit's bit e.
struct PairingProgram {
    Program steps;
    /// What each source of the steps is, in terms of the registers, the units' results (o0 to o3,
    /// "multiplier_1", "multiplier_2" and "inverter"), and "one".
    std::map<std::string, LinearForm> sources;
    /// Conditions on a counter, and the value at which each is high. The strobe "count" adds one
    /// to it, and `start` and the strobe "clear_count" clear it.
    std::map<std::string, int> counts;
};

/// If the overhead is more than two clocks, each round of the CA unit awaits "rested".
PairingProgram pairing_program(const Params& params);

}  // namespace gfsim::arch
