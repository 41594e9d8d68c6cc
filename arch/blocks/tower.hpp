#pragma once

#include <random>
#include <utility>
#include <vector>

#include "arith/polynomial_field.hpp"

namespace gfsim::arch {

/// The subfields of a field of degree 2^n. That of level k has degree 2^k, and over the one below
/// it the normal basis (Y, Y') with Y + Y' = 1. Every element is written as one of the whole field.
class Tower {
public:
    /// Draws each level's Y. The field must outlive the tower.
    Tower(const arith::PolynomialField& field, std::mt19937_64& generator);

    int top_level() const { return static_cast<int>(roots_.size()) - 1; }
    const Bits& root(int level) const { return roots_[level]; }
    Bits other_root(int level) const { return roots_[level] ^ field_.one(); }
    /// Y·Y', which is in the level below.
    Bits root_norm(int level) const { return field_.multiply(root(level), other_root(level)); }

    /// (u, v) of the level below, for x = u·Y + v·Y'.
    std::pair<Bits, Bits> halves(int level, const Bits& x) const;

    /// Over GF(2): x is the sum of the basis elements whose coordinates are set.
    std::vector<Bits> basis(int level) const { return products_of_roots(level, false); }
    std::vector<bool> coordinates(int level, const Bits& x) const { return split(level, x, false); }

    /// Karatsuba's 3^k products: x·y = Σ factors(x)_i·factors(y)_i·weights_i.
    std::vector<Bits> weights(int level) const { return products_of_roots(level, true); }
    std::vector<bool> factors(int level, const Bits& x) const { return split(level, x, true); }

private:
    /// x + x', which is in the level below.
    Bits trace(int level, const Bits& x) const;
    std::vector<Bits> products_of_roots(int level, bool with_sums) const;
    std::vector<bool> split(int level, const Bits& x, bool with_sums) const;

    const arith::PolynomialField& field_;
    /// By level; level 0 has none.
    std::vector<Bits> roots_;
};

}  // namespace gfsim::arch
