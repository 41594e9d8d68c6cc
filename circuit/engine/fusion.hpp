#pragma once

#include <compare>
#include <vector>

#include "circuit/circuit.hpp"
#include "circuit/engine/instruction.hpp"

// The first pass of the word-level engine: which nodes one kernel can compute together.

namespace gfsim::circuit::engine {

/// An input that a task does without.
constexpr Signal no_signal = ~Signal{0};

/// (limb `limb` of `signal` & mask) == value
struct Test {
    Signal signal = no_signal;
    int limb = 0;
    Limb mask = 0;
    Limb value = 0;

    friend auto operator<=>(const Test&, const Test&) = default;
};

/// A one-bit signal, which is high when the test gives `high_if`.
struct Condition {
    Test test;
    bool high_if = true;
};

/// How one signal is computed.
struct Task {
    enum class Kind : std::uint8_t {
        stored,   ///< an input, a register or a constant
        choice,   ///< inputs[0] if the test holds, else inputs[1]; no_signal is zero
        combine,  ///< the sum of `segments` of the inputs
        ring,     ///< inputs: a, b, c and d of RingPlan; `shift` is its count
        plain,    ///< the node's own operation on the inputs, its shift being `shift`
    };

    Kind kind = Kind::plain;
    std::vector<Signal> inputs;
    std::vector<Segment> segments;
    Test test;
    int shift = 0;
    const Divisor* divisor = nullptr;
};

class Fusion {
public:
    Fusion(const Circuit& circuit, const std::vector<Signal>& roots);

    Task task(Signal signal) const;
    Condition condition(Signal bit) const;

private:
    const Node& node(Signal signal) const { return circuit_.node(signal); }
    bool is_zero(Signal signal) const;
    bool is_shift_by_one(Signal signal, const Divisor& divisor) const;
    void add_segments(Signal signal, Task& task) const;
    Task choice(Signal bit, Signal if_one, Signal if_zero) const;
    Task linear(Signal signal) const;
    Task remainder(Signal signal) const;
    Task dot(Signal signal) const;

    const Circuit& circuit_;
    std::vector<int> uses_;
};

}  // namespace gfsim::circuit::engine
