#pragma once

#include <memory>
#include <string>
#include <vector>

#include "arch/recursive/rules.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::arch::recursive {

struct Plan;
using PlanPtr = std::shared_ptr<const Plan>;

/// A whole recursion. Its figures only guide the choice: the circuit is what is measured.
struct Plan {
    Size size;
    /// Null for the schoolbook method.
    const Rule* rule = nullptr;
    int h = 0;
    std::vector<PlanPtr> products;
    double cost = 0;
    /// Of each coefficient, as circuit::Forecast gives them; and the level of the greatest.
    std::vector<double> weights;
    double levels = 0;
};

/// From the coefficients of a, and then of b, to those of a·b.
circuit::Network gates_of(const Plan& plan);

/// A line for each different product in it, such as "M(14): K2 of 3 M(7)".
std::vector<std::string> outline_of(const Plan& plan);

}  // namespace gfsim::arch::recursive
