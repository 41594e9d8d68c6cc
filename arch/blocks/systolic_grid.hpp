#pragma once

#include <map>
#include <variant>
#include <vector>

#include "arch/blocks/timer.hpp"
#include "arch/parameter.hpp"
#include "circuit/tokens.hpp"

// What the one- and two-dimensional systolic multipliers have in common.

namespace gfsim::arch {

/// m, T, d, k, n and overlap, for an array of k^dimensions processing elements that makes n passes.
std::vector<Parameter> systolic_parameters(int dimensions);

/// Places the processing elements of a normal-basis array. Each adds one digit block to the sum
/// that it is handed, and passes on the operands, all rotated by -d:
///
///     S ← rot(sum + L(a, b), -d)      FA ← rot(a, -d)      FB ← rot(b, -d)
class SystolicGrid {
public:
    /// The values that flow from one element to the next.
    struct Flow {
        circuit::Word a;
        circuit::Word b;
        circuit::Word sum;
    };

    /// One pass covers `elements` digits. Adds the output `done`.
    SystolicGrid(circuit::Builder& builder, const Params& params, int elements, int latency);

    /// The element that works on `digit` in `clock`, and on digit + i·elements in clock + i.
    Flow place(const std::string& name, const Flow& in, int digit, int clock);

    /// Z ← rot(Z, -stride) + sum, over the last n clocks. Nothing is ever cleared: Z leaves itself
    /// out in the first of those, and so drops what the array held before.
    circuit::Word collect(circuit::Word sum, int stride);

private:
    /// Which slices run past bit m before the last pass ends, and so need a mask.
    enum class Masks { none, high_slices, all_slices, low_and_high_slices };

    circuit::BlockPtr element(Masks masks);
    /// High in so many clocks from `first` on, and then low for as long as the passes last.
    circuit::Word during(int first, int clocks);

    circuit::Builder& c_;
    std::variant<std::monostate, Timer, circuit::Tokens> controller_;
    int latency_;
    int m_;
    int d_;
    int passes_;
    int elements_;
    circuit::SlidingForm slice_;
    std::map<Masks, circuit::BlockPtr> built_;
};

}  // namespace gfsim::arch
