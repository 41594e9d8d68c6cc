// Each pass takes a block and gives a block. It is deterministic, knows no technology, and checks
// its result against what it was given, on random states.
#pragma once

#include "circuit/builder.hpp"

namespace gfsim::circuit {

constexpr int max_stages = 16;

/// The same behaviour in every clock, from core logic with no long chains of sums, equal gates
/// merged, sums shared, and XOR trees rebalanced. Children that are whole architectures are left
/// as they are.
Block optimized(const Block& block);

/// The same behaviour in every clock, with a clock gate for each wide register that holds its value
/// unless it is updated. Children that are whole architectures are left as they are.
Block clock_gated(const Block& block);

/// Bare logic between input and output registers, cut into so many stages. It takes an operation
/// in every clock, and has a latency of `stages`. The deepest stage has the fewest levels possible.
Block pipelined(const Block& logic, int stages);

/// The same cuts within the block of the inputs, without the registers at the ends. The last stage
/// leaves room for so many levels of the caller's. Gives the outputs, `stages` - 1 clocks later.
std::vector<Word> in_stages(const Block& logic, const std::vector<Word>& inputs, int stages,
                            int levels_after = 0);

}  // namespace gfsim::circuit
