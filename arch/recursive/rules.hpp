// The ways to make a product of polynomials from smaller ones.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "arch/recursive/polynomial.hpp"

namespace gfsim::arch::recursive {

/// Gives the product of the two operands that its argument holds.
using Multiply = std::function<Polynomial(const Polynomial&)>;

/// Of a product.
struct Size {
    /// Of each operand.
    int coefficients;
    bool is_over_gf4 = false;

    static Size of(const Polynomial& operands) {
        return {operands.size(), operands.planes.size() > 2};
    }
    friend auto operator<=>(const Size&, const Size&) = default;
};

struct Rule {
    enum class Over { gf2, gf4, both };

    std::string name;
    Over field;
    /// For operands of n coefficients, the sizes h of the lower blocks that are worth trying.
    std::function<std::vector<int>(int n)> block_sizes;
    /// The result may have more than 2n - 1 coefficients; those are zero, and are dropped.
    std::function<Polynomial(const Polynomial& operands, int h, const Multiply&)> apply;
};

const std::vector<Rule>& rules();

/// ⌈n / ways⌉ and up to `spare` more, as long as the top block keeps a coefficient.
std::function<std::vector<int>(int)> split_in(int ways, int spare);

/// K3, K4, K5, F3 and G3.
std::vector<Rule> block_programs();

}  // namespace gfsim::arch::recursive
