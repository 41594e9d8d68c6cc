#include "arith/normal_basis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/integer.hpp>
#include <cstdint>

#include "arith/modulus.hpp"
#include "base/errors.hpp"

namespace gfsim::arith {
namespace {

using boost::multiprecision::powm;

/// Ascending, each once.
std::vector<int> prime_factors(int value) {
    std::vector<int> factors;
    for (int divisor = 2; divisor * divisor <= value; ++divisor) {
        if (value % divisor == 0) factors.push_back(divisor);
        while (value % divisor == 0) value /= divisor;
    }
    if (value > 1) factors.push_back(value);
    return factors;
}

/// Whether `element`, whose order divides `order`, has no smaller one.
bool has_full_order(int element, int order, int p) {
    return std::ranges::none_of(prime_factors(order),
                                [&](int factor) { return powm(element, order / factor, p) == 1; });
}

int element_of_order(int order, int p) {
    for (int base = 2;; ++base) {
        const int element = powm(base, (p - 1) / order, p);
        if (has_full_order(element, order, p)) return element;
    }
}

[[noreturn]] void refuse_field(int m) {
    throw Infeasible(m % 8 == 0
                         ? fmt::format("GF(2^{}) has no Gaussian normal basis of any type: none "
                                       "exists when 8 divides m",
                                       m)
                         : fmt::format("GF(2^{}) has no Gaussian normal basis of a type up to {}",
                                       m, max_basis_type));
}

}  // namespace

bool has_normal_basis(int m, int type) {
    if (m < 2 || m > max_degree || type < 1 || type > max_basis_type) return false;
    const int p = m * type + 1;
    // 2 must generate the group modulo the subgroup of order T, which x -> x^T takes to 1.
    return prime_factors(p).front() == p && has_full_order(powm(2, type, p), m, p);
}

std::vector<int> normal_basis_types(int m) {
    std::vector<int> types;
    for (int type = 1; type <= max_basis_type; ++type) {
        if (has_normal_basis(m, type)) types.push_back(type);
    }
    return types;
}

void require_normal_basis(int m, int type) {
    require_degree(m);
    if (has_normal_basis(m, type)) return;
    const std::vector<int> types = normal_basis_types(m);
    if (types.empty()) refuse_field(m);
    throw Infeasible(
        fmt::format("GF(2^{}) has no Gaussian normal basis of type {}{}; its types up to {} are {}",
                    m, type, type > max_basis_type ? " that gfsim supports" : "", max_basis_type,
                    fmt::join(types, ", ")));
}

int smallest_basis_type(int m) {
    require_degree(m);
    for (int type = 1; type <= max_basis_type; ++type) {
        if (has_normal_basis(m, type)) return type;
    }
    refuse_field(m);
}

std::vector<int> coset_indices(int m, int type) {
    require_normal_basis(m, type);
    const int p = m * type + 1;
    const std::int64_t generator = element_of_order(type, p);
    std::vector<int> indices(p);
    std::int64_t member = 1;
    for (int j = 0; j < type; ++j, member = member * generator % p) {
        for (int i = 0, n = static_cast<int>(member); i < m; ++i) {
            indices[n] = i;
            n = 2 * n < p ? 2 * n : 2 * n - p;
        }
    }
    return indices;
}

NormalBasis::NormalBasis(int m, int type) : m(m), type(type) {
    const std::vector<int> f = coset_indices(m, type);
    const int p = m * type + 1;
    rows.resize(m);
    for (std::vector<int>& row : rows) row.reserve(type + 1);
    const auto toggle = [&](int i, int j) {
        const auto place = std::ranges::lower_bound(rows[i], j);
        if (place != rows[i].end() && *place == j) {
            rows[i].erase(place);
        } else {
            rows[i].insert(place, j);
        }
    };
    for (int n = 1; n <= p - 2; ++n) toggle(f[n + 1], f[p - n]);
    for (int i = 0; type % 2 != 0 && i < m; ++i) toggle(i, (i + m / 2) % m);
}

int NormalBasis::complexity() const {
    std::size_t ones = 0;
    for (const std::vector<int>& row : rows) ones += row.size();
    return static_cast<int>(ones);
}

}  // namespace gfsim::arith
