#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "arith/modulus.hpp"

/// The multiplication algorithms of Reyhani-Masoleh and Hasan, "Fast Normal Basis Multiplication
/// Using General Purpose Processors", and of Fan and Hasan, "Alternative to the Karatsuba Algorithm
/// for Software Implementation of GF(2^n) Multiplication".
namespace gfsim::arith::software {

/// The largest n of the rings x^n + x^15 + 1.
constexpr int max_ring_degree = 131072;

/// An algorithm reads only its own parameters. Those left at 0, or empty, get their defaults.
struct Parameters {
    int m = 0;
    int type = 0;
    /// The subfields of a composite field.
    int m1 = 0;
    int type1 = 0;
    int m2 = 0;
    int type2 = 0;
    Modulus modulus;
    int shift = 0;
    int word_bits = 32;
    /// The instructions charged for each word of a rotation.
    int rho = 4;
};

struct Options {
    /// Without them, seeded random operands are used.
    std::optional<std::array<Bits, 2>> operands;
    std::uint64_t seed = 1;
    bool timed = true;
    /// Records the steps of the first product.
    bool traced = false;
};

/// What one product executes; the mean, where the operands decide.
struct Counts {
    double xor_ops = 0;
    double and_ops = 0;
    /// Shifts and ORs, and rho for each rotated word.
    double other_ops = 0;
    double table_reads = 0;
    /// Words of operand arrays, which only the polynomial algorithms count. An update XORs into a
    /// word in place, and so both reads and writes it.
    double array_reads = 0;
    double array_writes = 0;
    double array_updates = 0;
    double index_additions = 0;

    double total_ops() const { return xor_ops + and_ops + other_ops; }
};

/// The variables after one step, under the paper's names.
struct Step {
    std::vector<std::pair<std::string, int>> numbers;
    std::vector<std::pair<std::string, Bits>> elements;
};

struct Result {
    /// With the defaults filled in.
    Parameters parameters;
    /// Which of the paper's algorithms ran, such as "Algorithm 7a".
    std::string variant;
    Counts counts;
    /// The same counts, split by the statement that caused them.
    std::vector<std::pair<std::string, Counts>> statements;
    /// The operand lengths in words, summed over the recursive calls that split in two.
    double split_words = 0;
    /// Of the precomputed tables.
    std::int64_t memory_bits = 0;
    std::optional<double> host_ns;
    /// Of the first operands.
    Bits product;
    int vectors_checked = 0;
    /// Whether counting words and machine words both always gave the reference's product.
    bool matches_reference = true;
    std::vector<Step> trace;
};

struct Description {
    std::string name;
    std::string summary;
    /// As users write them, apart from `word` and `rho`, which all take.
    std::vector<std::string> parameters;
};

std::vector<Description> algorithms();

/// Throws BadInput for an unknown name.
const Description& describe(std::string_view algorithm);

/// Counts, times and checks one algorithm. Throws BadInput for an unknown name, or for parameters
/// or operands that it does not take.
Result run(std::string_view algorithm, Parameters parameters, const Options& options = {});

}  // namespace gfsim::arith::software
