#pragma once

#include <vector>

namespace gfsim::arith::software {

/// What the normal-basis algorithms precompute, under the names of Reyhani-Masoleh and Hasan. The
/// paper counts from 1, so F(n) is f[n - 1].
struct BasisTables {
    /// Throws as require_normal_basis does.
    BasisTables(int m, int type);

    /// mT + 1, and the least integer of order T modulo it.
    int p;
    int u;
    /// F(n) for n up to p - 1, and F(n + 1) - F(n) modulo m.
    std::vector<int> f;
    std::vector<int> delta_f;
    /// For j up to m / 2: the positions of the ones of beta^(1 + 2^j), and their differences. The
    /// length of a row is h_j.
    std::vector<std::vector<int>> w;
    std::vector<std::vector<int>> delta_w;
};

}  // namespace gfsim::arith::software
