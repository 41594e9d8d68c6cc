#pragma once

#include <functional>
#include <vector>

#include "circuit/operations.hpp"

// Divide-and-conquer multipliers with a small cut-off have tens of thousands of sub-problems. They
// are described, and simulated, a whole level at a time; the gates are the same either way.

namespace gfsim::arch {

/// Polynomials of one size, in one word: coefficient i of lane s is bit i·lanes + s.
/// Everything here acts on each lane by itself.
class Batch {
public:
    explicit Batch(circuit::Word bits, int lanes = 1) : bits_(bits), lanes_(lanes) {}

    circuit::Word bits() const { return bits_; }
    int lanes() const { return lanes_; }
    /// The coefficients of one polynomial.
    int size() const { return bits_.width() / lanes_; }

    /// `size` coefficients from `first` up; those that do not exist are zero.
    Batch part(int first, int size) const;
    /// Times x^shift, and cut or padded to `size`.
    Batch shifted(int shift, int size) const { return part(-shift, size); }
    /// Coefficient i of the result is coefficient sources[i], or zero if there is none.
    Batch picked(const std::vector<int>& sources) const;

private:
    circuit::Word bits_;
    int lanes_;
};

/// One XOR tree for each coefficient.
Batch sum(const std::vector<Batch>& terms);
inline Batch operator^(const Batch& a, const Batch& b) {
    return sum({a, b});
}
/// The first part gives the lowest coefficients.
Batch concat(const std::vector<Batch>& parts);

/// Schoolbook, as circuit::carryless_product and circuit::toeplitz_product.
Batch carryless_product(const Batch& a, const Batch& b);
Batch toeplitz_product(const Batch& diagonals, const Batch& vector);

/// The operands of one sub-problem.
struct Factors {
    Batch left;
    Batch right;
};

/// How a problem is divided: into `ways` parts, which give `products` sub-problems, until its size
/// is at most the cut-off. A size that does not divide is padded.
class Recursion {
public:
    Recursion(int size, int ways, int products, int cutoff);

    bool stops_at(int size) const { return size <= cutoff_; }
    /// The products of the sub-problems, in their order.
    std::vector<Batch> solve(const std::vector<Factors>& problems,
                             const std::function<Batch(const Factors&)>& product) const;

private:
    int cutoff_;
    bool by_levels_;
};

}  // namespace gfsim::arch
