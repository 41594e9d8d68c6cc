#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <stdexcept>

#include "arith/modulus.hpp"
#include "arith/polynomial.hpp"
#include "arith/polynomial_ring.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::arith {
namespace {

/// Rabin's test: x^(2^m) = x, and no factor has a degree that is a proper divisor of m. Factors
/// of degree up to `sieve_degree` are looked for on the way, which rejects most candidates early.
bool passes_rabin_test(const Modulus& modulus, int sieve_degree) {
    if (modulus.exponents.back() != 0 || modulus.exponents.size() % 2 == 0) return false;
    const int m = modulus.degree();
    const PolynomialRing ring(modulus);
    const Bits coefficients = modulus.bits();
    const Bits x(m, 2);
    Bits power = x;
    int squarings = 0;
    const auto has_no_factor_in = [&](const Bits& x_power) {
        return are_coprime(coefficients, x_power ^ x);
    };
    std::vector<Bits> deferred;
    for (int degree = 2; degree <= m / 2; ++degree) {
        if (degree > sieve_degree && m % degree != 0) continue;
        power = ring.square(power, degree - squarings);
        squarings = degree;
        if (degree > sieve_degree) {
            deferred.push_back(power);
        } else if (!has_no_factor_in(power)) {
            return false;
        }
    }
    return ring.square(power, m - squarings) == x &&
           std::ranges::all_of(deferred, has_no_factor_in);
}

Modulus search_sparse_modulus(int m) {
    const int sieve_degree = static_cast<int>(std::bit_width(static_cast<unsigned>(m)));
    // By Swan's theorem no trinomial is irreducible when 8 divides m, and the reciprocal of an
    // irreducible one is irreducible too.
    for (int k = 1; m % 8 != 0 && k <= m / 2; ++k) {
        if (Modulus f{{m, k, 0}}; passes_rabin_test(f, sieve_degree)) return f;
    }
    for (int high = 3; high < m; ++high) {
        for (int middle = 2; middle < high; ++middle) {
            for (int low = 1; low < middle; ++low) {
                if (Modulus f{{m, high, middle, low, 0}}; passes_rabin_test(f, sieve_degree)) {
                    return f;
                }
            }
        }
    }
    throw std::logic_error(fmt::format("no pentanomial of degree {} is irreducible", m));
}

}  // namespace

bool is_irreducible(const Modulus& modulus) {
    return passes_rabin_test(modulus, 0);
}

void require_irreducible(const Modulus& modulus) {
    if (!is_irreducible(modulus)) {
        throw BadInput(fmt::format("the polynomial {} is reducible, so it defines no field",
                                   quote(modulus.to_string())));
    }
}

Modulus default_modulus(int m) {
    require_degree(m);
    static std::mutex mutex;
    static std::map<int, Modulus> known{{163, {{163, 7, 6, 3, 0}}},
                                        {233, {{233, 74, 0}}},
                                        {283, {{283, 12, 7, 5, 0}}},
                                        {409, {{409, 87, 0}}},
                                        {571, {{571, 10, 5, 2, 0}}}};
    const std::scoped_lock lock(mutex);
    if (!known.contains(m)) known.emplace(m, search_sparse_modulus(m));
    return known.at(m);
}

}  // namespace gfsim::arith
