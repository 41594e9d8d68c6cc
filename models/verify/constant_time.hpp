#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arch/design.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "models/vocabulary.hpp"

namespace gfsim::models {

struct TimingVerdict {
    struct Witness {
        /// As a user gives them.
        Values inputs;
        std::int64_t latency_cycles;
    };

    /// True if it is shown that no operand reaches `done`, and false if there are witnesses.
    std::optional<bool> is_constant;
    /// Two operations that took different times, or none.
    std::vector<Witness> witnesses;
};

/// Looks for witnesses among the edge cases and so many random operations, those of simulate().
TimingVerdict judge_timing(const arch::Design& design, const circuit::LoweredCircuit& lowered,
                           int random_operations, std::uint64_t seed);

}  // namespace gfsim::models
