#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace gfsim::arith {

constexpr int max_degree = 4096;

/// A polynomial over GF(2) that is divided by.
struct Modulus {
    /// The exponents of its terms, highest first: {233, 74, 0}.
    std::vector<int> exponents;

    int degree() const { return exponents.front(); }
    /// "233,74,0"
    std::string to_string() const;
    /// Its degree() + 1 coefficients.
    Bits bits() const;
    static Modulus from_bits(const Bits& coefficients);
    friend bool operator==(const Modulus&, const Modulus&) = default;
};

/// Reads "233,74,0", "x^233+x^74+1" or hex. Throws BadInput, naming the cause, for a malformed
/// text, a repeated term, a missing constant term, or a degree outside 2 to `degree_limit`.
/// Irreducibility is not tested.
Modulus parse_modulus(std::string_view text, int degree_limit = max_degree);

bool is_irreducible(const Modulus& modulus);

/// Throws BadInput unless the modulus is irreducible.
void require_irreducible(const Modulus& modulus);

/// Throws BadInput unless m is from 2 to max_degree.
void require_degree(int m);

/// The NIST polynomial of degree m, or else the irreducible one of lowest weight and then lowest
/// value. Remembered after the first call.
Modulus default_modulus(int m);

}  // namespace gfsim::arith
