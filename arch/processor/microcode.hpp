#pragma once

#include <map>
#include <string>
#include <vector>

#include "arch/processor/list_scheduler.hpp"
#include "arch/processor/sequencer.hpp"

namespace gfsim::arch {

/// Formulas as steps. The steps call things by these names:
///
/// - A multiplier or "inverter" is started by the strobe of its name. Its ports are NAME_a and
///   NAME_b, its result is the source NAME, and its `done` is the condition NAME.
/// - The ports linear_a and linear_b give the sources "sum", and "square" of the first alone.
///   One of those is moved to "linear", which is then the unit's result.
struct Microcode {
    /// By the formula's name. They have no labels, phases or branches.
    std::map<std::string, Program> routines;
    /// The variables, and the temporaries that the routines need.
    std::vector<std::string> registers;
};

/// "multiplier_1" for index 0.
std::string multiplier_name(int index);

/// A formula leaves the variables that it does not assign as they are.
Microcode compile(const std::map<std::string, Formula>& formulas,
                  const std::vector<std::string>& variables, const Machine& machine);

}  // namespace gfsim::arch
