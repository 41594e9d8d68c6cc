#pragma once

#include <span>
#include <vector>

#include "circuit/builder.hpp"

// Itoh and Tsujii's addition chain, in which T holds a^(2^e - 1).

namespace gfsim::arch {

/// T ← T^(2^squarings) · (a or T), which adds `squarings` to e.
struct ChainStep {
    int squarings;
    bool times_input;
};

/// The steps from e = 1 to e = m - 1, after which 1/a = T². The first is a²·a, and m = 2 has none.
std::vector<ChainStep> inversion_chain(int m);

/// For each step, the factor that is not squared: `t`, or a register that takes `a` at `start`.
std::vector<circuit::Word> chain_factors(circuit::Builder& builder,
                                         std::span<const ChainStep> steps, circuit::Word a,
                                         circuit::Word t);

}  // namespace gfsim::arch
