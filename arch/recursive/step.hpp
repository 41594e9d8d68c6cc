// What one rule costs at one size, found by running it on stand-ins for its products.
#pragma once

#include <vector>

#include "arch/recursive/rules.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::arch::recursive {

struct Step {
    struct Product {
        Size size;
        /// Its coefficients, among the inputs of `gates`.
        Polynomial::Plane coefficients;
        /// Of the rule's own gates.
        int levels_before = 0;
        int levels_after = 0;
    };

    const Rule* rule;
    int h;
    /// From the operands and the products' coefficients to those of the result.
    circuit::Network gates;
    /// In the order in which the rule asks for them.
    std::vector<Product> products;
    /// Less one for each end coefficient that a product shares with an earlier one.
    std::int64_t and_gates = 0;
    /// Those that sum coefficients of the operands, and the others.
    std::int64_t operand_xors = 0;
    std::int64_t product_xors = 0;
};

/// Every way to do a product of this size by smaller ones.
std::vector<Step> steps_for(Size size);

}  // namespace gfsim::arch::recursive
