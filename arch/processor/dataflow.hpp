#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "arch/processor/formula.hpp"

namespace gfsim::arch {

/// A formula that is repeated at least twice, between two others.
struct Loop {
    /// It only gives each variable a source.
    Formula before;
    Formula body;
    /// Its targets are the results.
    Formula after;
    /// Of those, the ones of which only a flag is kept: whether they are zero.
    std::set<std::string> tested;
};

/// Multipliers with sums, squarings and choices chained behind them, in the same clock.
struct ChainedMachine {
    int m;
    int multipliers;
    /// From the clock that offers two operands to the one in which their product can be used.
    int product_clocks;
    /// Between two products on one multiplier.
    int interval_clocks;
    /// The squarings that the power unit does in a clock; 0 if squaring is only wiring.
    int squarers;
};

/// A loop as one graph: its first pass, the pass that repeats, and what follows.
struct Dataflow {
    enum class Kind : std::uint8_t { source, sum, square, choice, product, power, test, result };
    enum class Part : std::uint8_t { first_pass, repeated_pass, after };

    struct Node {
        Kind kind;
        /// Earlier nodes. A choice takes the second if the pass's condition is high.
        std::vector<int> operands;
        /// Of a source, a test or a result.
        std::string name;
        int squarings = 0;
        /// From reading its operands to offering its value.
        int clocks = 0;
        Part part = Part::first_pass;
        /// The same operation in the other pass, if it is in one.
        int twin = -1;
        std::vector<int> readers;

        bool is_chained() const { return kind >= Kind::sum && kind <= Kind::choice; }
        /// Such a node takes its operand from a register, so a clock late.
        bool is_final() const { return kind >= Kind::test; }
    };

    /// An inverse becomes Itoh and Tsujii's chain, which takes 0 to 0.
    Dataflow(const Loop& loop, const ChainedMachine& machine);

    std::vector<Node> nodes;
};

}  // namespace gfsim::arch
