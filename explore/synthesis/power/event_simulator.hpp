#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "explore/synthesis/power/mapped_netlist.hpp"

namespace gfsim::explore {

/// Simulates a mapped netlist change by change. Delays are inertial, as those of Verilog's module
/// paths are: a change that is undone before it reaches the output never shows. The clock is ideal.
class EventSimulator {
public:
    /// How often something has happened to one input of a cell, in one state.
    struct Count {
        /// For a clock, its pulses.
        std::uint32_t input = 0;
        /// The changes of the output that it caused.
        std::uint32_t output = 0;
    };

    /// The netlist must outlive this. Flip-flops start at zero.
    explicit EventSimulator(const MappedNetlist& netlist);

    /// A rising edge that sees these inputs, and all that follows until the nets have settled.
    /// Unless it counts, it takes no account of delays.
    void clock(const std::vector<bool>& inputs, bool counts);

    bool level(MappedNetlist::Net net) const { return nets_[net].level; }

    /// By state: bit i is input i just after the change, and the next bit is what a flip-flop
    /// holds. For a clock's pulse it is the state before the edge.
    std::span<const Count> counts(std::size_t instance, int input) const;

private:
    using Ticks = MappedNetlist::Ticks;

    struct NetState {
        /// Its changes in this clock, among times_.
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        bool level = false;
    };
    struct CellState {
        std::size_t first_count = 0;
        int state_bits = 0;
        unsigned state = 0;
    };

    void count(const CellState& cell, int input, unsigned state, std::uint32_t Count::* what);
    void pulse_clock_gate(std::size_t index, const liberty::ClockGate& gate);
    void pulse_flip_flop(std::size_t index, const liberty::FlipFlop& flip_flop);
    void follow_inputs(std::size_t index);

    const MappedNetlist& netlist_;
    std::vector<NetState> nets_;
    /// By net: it is a gated clock, which has no pulse at this edge.
    std::vector<bool> is_stopped_;
    std::vector<CellState> cells_;
    std::vector<Ticks> times_;
    std::vector<Count> counts_;
    bool counts_now_ = false;
};

}  // namespace gfsim::explore
