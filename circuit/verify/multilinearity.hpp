#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// Operands are numbered in the order of their names.
struct OperandBit {
    int operand;
    int bit;
    bool is_high;
};

/// What unrolling one operation shows without trying any operand.
struct Multilinearity {
    /// Why it could not be shown; empty if it was.
    std::string obstacle;
    /// Negative if `done` does not rise at a fixed edge.
    std::int64_t latency_cycles = -1;
    /// Parts of operands that may be behind the obstacle.
    std::vector<std::vector<OperandBit>> suspects;
    /// The first operation after a reset may have another function than all the later ones.
    bool first_stands_apart = false;
};

/// Shows that `done` rises at the same edge for all operands, and that every other output is then
/// one function of them, of degree at most one in each of the block's one or two operands. That
/// holds whatever the registers held before the reset, whatever the inputs do after the load edge,
/// and whatever other operations came before or are in flight. The method is sound, and may fail
/// on a circuit that is right.
Multilinearity show_multilinear(const Block& top, const FlatNetlist& flat,
                                std::int64_t max_latency_cycles);

/// The same for a function of any degree. Gives the latency if that was shown.
std::optional<std::int64_t> show_function_of_operands(const Block& top, const FlatNetlist& flat,
                                                      std::int64_t max_latency_cycles);

}  // namespace gfsim::circuit
