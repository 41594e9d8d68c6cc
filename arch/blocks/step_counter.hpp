#pragma once

#include <string>
#include <vector>

#include "circuit/operations.hpp"

namespace gfsim::arch {

/// The controller of a block that takes a fixed number of multiplications, one after another.
/// It follows the multiplier's `done`, so it suits any multiplier. Step 0 begins at `start`, and
/// the block is done in the clock in which the last product is. All of it is support logic.
class StepCounter {
public:
    /// Adds the output `done`.
    StepCounter(circuit::Builder& builder, const circuit::Child& multiplier, int steps);

    /// High in the one clock in which a step's product is valid, unless that step is the last.
    circuit::Word product_ready() const { return product_ready_; }

    /// Starts the multiplier at `start`, and on the next step whenever `advance` is high, which
    /// must be once for each product_ready: in that clock or later. Call it once.
    void start_steps(circuit::Word advance);

    // These come from flip-flops. They describe step s from the clock in which its product is
    // valid until the next step starts.

    /// High for the steps from `first` to `last`.
    circuit::Word during(const std::string& name, int first, int last);
    /// values[s]
    circuit::Word lookup(const std::string& name, const std::vector<int>& values);
    /// An operand for the multiplier: `first` at `start`, and later[s] for the step after s.
    circuit::Word operand(const std::string& name, circuit::Word first,
                          const std::vector<circuit::Word>& later);

    /// values[s] without the flip-flops, for a caller that has its own.
    circuit::Word table(const std::vector<int>& values);

private:
    circuit::Builder& c_;
    circuit::Child multiplier_;
    int steps_;
    circuit::Word step_;
    circuit::Word product_ready_;
    circuit::Wire advance_;
};

}  // namespace gfsim::arch
