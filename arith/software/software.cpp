#include "arith/software/software.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <numeric>
#include <random>

#include "arith/composite_product.hpp"
#include "arith/normal_basis.hpp"
#include "arith/polynomial_ring.hpp"
#include "arith/software/multiplier.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::arith::software {
namespace {

using Reference = std::function<Bits(const Bits&, const Bits&)>;

struct Algorithm {
    Description description;
    /// Checks and completes the parameters, and returns the product to compare with.
    Reference (*prepare)(Parameters&);
    std::unique_ptr<Multiplier> (*make)(const Parameters&, bool counting);
};

void require_range(std::string_view name, int value, int least, int most) {
    if (value < least || value > most) {
        throw BadInput(
            fmt::format("{} is {}, but must be from {} to {}", name, value, least, most));
    }
}

NormalField complete_basis(int m, int& type) {
    if (type == 0) type = smallest_basis_type(m);
    return {m, type};
}

Reference prepare_normal(Parameters& parameters) {
    return [field = complete_basis(parameters.m, parameters.type)](const Bits& a, const Bits& b) {
        return field.multiply(a, b);
    };
}

Reference prepare_even_type(Parameters& parameters) {
    if (parameters.type == 0) {
        const std::vector<int> types = normal_basis_types(parameters.m);
        const auto even = std::ranges::find_if(types, [](int type) { return type % 2 == 0; });
        if (even != types.end()) parameters.type = *even;
    }
    Reference reference = prepare_normal(parameters);
    if (parameters.type % 2 != 0) {
        throw Infeasible(fmt::format(
            "nb-bit needs an even T, not {}; nb-vector takes odd types too", parameters.type));
    }
    return reference;
}

Reference prepare_composite(Parameters& parameters) {
    const int m1 = parameters.m1;
    const int m2 = parameters.m2;
    require_range("m1", m1, 3, max_degree / 3);
    require_range("m2", m2, 3, max_degree / 3);
    if (m1 % 2 == 0 || m2 % 2 == 0 || std::gcd(m1, m2) != 1) {
        throw Infeasible(
            fmt::format("m1 and m2 must be odd and coprime, but are {} and {}", m1, m2));
    }
    parameters.m = m1 * m2;
    require_range("m1 * m2", parameters.m, 15, max_degree);
    return [first = complete_basis(m1, parameters.type1),
            second = complete_basis(m2, parameters.type2)](const Bits& a, const Bits& b) {
        return composite_product(first, second, a, b);
    };
}

Reference prepare_polynomial(Parameters& parameters) {
    Modulus& modulus = parameters.modulus;
    if (parameters.m == 0 && !modulus.exponents.empty()) parameters.m = modulus.degree();
    const int m = parameters.m;
    require_range("m", m, 2, max_ring_degree);
    const Modulus ring{{m, 15, 0}};
    if (modulus.exponents.empty()) modulus = m <= max_degree ? default_modulus(m) : ring;
    if (modulus.degree() != m) {
        throw BadInput(fmt::format("poly has degree {}, but m is {}", modulus.degree(), m));
    }
    if (m < 128 || modulus != ring) {
        if (m > max_degree) {
            throw BadInput(fmt::format("above m = {}, poly must be x^m+x^15+1", max_degree));
        }
        require_irreducible(modulus);
    }
    require_range("shift", parameters.shift, 0, m - 1);
    return [ring = PolynomialRing(modulus), shift = parameters.shift](
               const Bits& a, const Bits& b) { return ring.multiply_shifted(a, b, shift); };
}

Reference prepare_unshifted(Parameters& parameters) {
    parameters.shift = 0;
    return prepare_polynomial(parameters);
}

const std::vector<Algorithm>& catalogue() {
    static const std::vector<Algorithm> all{
        {{"nb-bit", "normal basis, one coordinate at a time (Algorithm 1)", {"m", "T"}},
         prepare_even_type,
         make_bit_level},
        {{"nb-vector", "normal basis, whole words (Algorithms 2 and 6)", {"m", "T"}},
         prepare_normal,
         make_vector_level},
        {{"nb-efficient",
          "normal basis, symmetric terms joined (Algorithms 3, 7 and 7a)",
          {"m", "T"}},
         prepare_normal,
         make_efficient},
        {{"nb-composite",
          "normal basis over a subfield (Algorithms 4 and 5)",
          {"m1", "m2", "T1", "T2"}},
         prepare_composite,
         make_composite},
        {{"toeplitz",
          "shifted polynomial basis, Toeplitz matrix times vector",
          {"m", "poly", "shift"}},
         prepare_polynomial,
         make_toeplitz},
        {{"karatsuba", "polynomial basis, Karatsuba product and reduction", {"m", "poly"}},
         prepare_unshifted,
         make_karatsuba},
    };
    return all;
}

const Algorithm& find_algorithm(std::string_view name) {
    std::vector<std::string> names;
    for (const Algorithm& algorithm : catalogue()) {
        if (algorithm.description.name == name) return algorithm;
        names.push_back(algorithm.description.name);
    }
    throw BadInput(unknown_name("algorithm", name, names));
}

void require_traceable(const Parameters& parameters) {
    constexpr int max_steps = 10000;
    if (!parameters.modulus.exponents.empty()) {
        throw BadInput("only the normal-basis algorithms have a trace");
    }
    if (parameters.m * parameters.type > max_steps) {
        throw BadInput(fmt::format("a trace needs m * T of at most {}", max_steps));
    }
}

std::array<Bits, 2> next_operands(const Options& options, int m, std::mt19937_64& generator) {
    if (!options.operands) return {Bits::random(m, generator), Bits::random(m, generator)};
    for (const Bits& operand : *options.operands) {
        if (operand.bit_length() > m) {
            throw BadInput(fmt::format("the operand {} has {} bits, but m is {}",
                                       quote(operand.to_hex()), operand.bit_length(), m));
        }
    }
    return {options.operands->at(0).resized(m), options.operands->at(1).resized(m)};
}

Bits product_of(Multiplier& multiplier, const Bits& a, const Bits& b) {
    multiplier.load(a, b);
    multiplier.multiply();
    return multiplier.product();
}

/// The CPU time of the quickest of a few batches, since other work can only add to it.
double time_ns(Multiplier& multiplier) {
    constexpr double batch_ns = 2e6;
    const auto run_batch = [&](int products) {
        const std::clock_t start = std::clock();
        for (int i = 0; i < products; ++i) multiplier.multiply();
        return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    int products = 1;
    double best_ns = run_batch(products);
    while (best_ns < batch_ns) best_ns = run_batch(products *= 2);
    for (int batch = 0; batch < 6 && batch * best_ns < 1e9; ++batch) {
        best_ns = std::min(best_ns, run_batch(products));
    }
    return best_ns / products;
}

}  // namespace

std::vector<Description> algorithms() {
    std::vector<Description> descriptions;
    for (const Algorithm& algorithm : catalogue()) descriptions.push_back(algorithm.description);
    return descriptions;
}

const Description& describe(std::string_view algorithm) {
    return find_algorithm(algorithm).description;
}

Result run(std::string_view name, Parameters parameters, const Options& options) {
    const Algorithm& algorithm = find_algorithm(name);
    if (const int bits = parameters.word_bits;
        bits != 8 && bits != 16 && bits != 32 && bits != 64) {
        throw BadInput(fmt::format("word is {}, but must be 8, 16, 32 or 64", bits));
    }
    require_range("rho", parameters.rho, 1, 64);
    const Reference reference = algorithm.prepare(parameters);
    if (options.traced) require_traceable(parameters);
    const std::unique_ptr<Multiplier> counted = algorithm.make(parameters, true);
    const std::unique_ptr<Multiplier> bare = algorithm.make(parameters, false);

    Result result{.parameters = parameters,
                  .variant = counted->variant(),
                  .memory_bits = counted->memory_bits()};
    std::mt19937_64 generator(options.seed);
    Tally tally(parameters.rho);
    // Long products are checked on fewer operands.
    constexpr double budget_ops = 2e7;
    const int most_vectors = options.operands ? 1 : 16;
    while (result.vectors_checked < most_vectors && tally.total_ops() < budget_ops) {
        const auto [a, b] = next_operands(options, parameters.m, generator);
        const bool is_first = result.vectors_checked++ == 0;
        tally.trace = is_first && options.traced ? &result.trace : nullptr;
        const Bits product = product_of(*counted, a, b);
        if (is_first) result.product = product;
        result.matches_reference &=
            product == reference(a, b) && product == product_of(*bare, a, b);
    }
    tally.report(result, result.vectors_checked);
    if (options.timed) result.host_ns = time_ns(*bare);
    return result;
}

}  // namespace gfsim::arith::software
