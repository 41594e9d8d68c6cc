#include "arith/software/basis_tables.hpp"

#include <cstdint>
#include <numeric>

#include "arith/normal_basis.hpp"
#include "base/integers.hpp"

namespace gfsim::arith::software {
namespace {

int order_modulo(int element, int p) {
    int order = 1;
    for (std::int64_t power = element; power != 1; power = power * element % p) ++order;
    return order;
}

}  // namespace

BasisTables::BasisTables(int m, int type) : f(coset_indices(m, type)) {
    p = static_cast<int>(f.size());
    // F is 0 on the subgroup of order T, and nowhere else.
    for (u = 1; f[u] != 0 || order_modulo(u, p) != type;) ++u;
    f.erase(f.begin());
    for (int i = 0; i < p - 2; ++i) delta_f.push_back(wrap(f[i + 1] - f[i], m));

    // A one in row i and column i + j of the matrix is coordinate -i of beta * beta^(2^j).
    const NormalBasis basis(m, type);
    w.resize(m / 2);
    for (int position = 0; position < m; ++position) {
        for (const int column : basis.rows[wrap(-position, m)]) {
            const int j = wrap(column + position, m);
            if (j >= 1 && j <= m / 2) w[j - 1].push_back(position);
        }
    }
    delta_w = w;
    for (std::vector<int>& row : delta_w) {
        std::adjacent_difference(row.begin(), row.end(), row.begin());
    }
}

}  // namespace gfsim::arith::software
