// For programs that place each product themselves: what a step's formulas ask of the datapath.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "arch/processor/formula.hpp"

namespace gfsim::arch {

/// A sum of sources, each squared some number of times.
using LinearForm = std::set<std::pair<std::string, int>>;

/// By register or port. They take effect together.
using Assignments = std::map<std::string, Term>;

struct LinearStep {
    /// Of the step's one product or inverse, if it has one.
    std::vector<LinearForm> operands;
    std::map<std::string, LinearForm> assignments;
};

/// The result of the product or inverse becomes the source `unit`. Throws CircuitError if there is
/// a second.
LinearStep around_unit(const Assignments& assignments, const std::string& unit);

}  // namespace gfsim::arch
