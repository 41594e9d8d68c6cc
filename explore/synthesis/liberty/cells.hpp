#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "explore/synthesis/liberty/boolean.hpp"
#include "explore/synthesis/liberty/library.hpp"

// What a library says of its cells, with its defaults filled in and its units taken out. The
// estimates and the tools both start from this, so they cannot read a file differently.

namespace gfsim::explore::liberty {

/// For a rising and for a falling edge.
template <typename Value>
using Edges = std::array<Value, 2>;

/// From an input to the output, at the worst of the states of the other inputs.
struct Arc {
    /// Liberty's word, such as "negative_unate".
    std::string sense;
    Edges<Table> delay_ns;
    Edges<Table> transition_ns;
};

struct Pin {
    Statement source;
    std::string name;
    double capacitance_pf = 0;
    Edges<double> edge_capacitance_pf{};
    /// The top of its range, which is what timing analysis takes.
    Edges<double> greatest_capacitance_pf{};
    /// Of an input of logic, or of a clock: one for each sense.
    std::vector<Arc> arcs;
};

/// An input, by its place, or its inverse.
struct Literal {
    int input = 0;
    bool is_inverted = false;
};

/// A D flip-flop on the rising edge. Synthesis ties off its clear and its preset.
struct FlipFlop {
    int clock = 0;
    Literal data;
    std::optional<Literal> clear;
    std::optional<Literal> preset;
    bool shows_inverse_of_state = false;
    Edges<Table> setup_ns;

    /// From the data pin to the output.
    bool inverts() const { return data.is_inverted != shows_inverse_of_state; }
};

/// A latch and an AND gate, which let a clock pulse through if the enable was high before it.
/// Synthesis ties any other input, which is for tests, low.
struct ClockGate {
    int clock = 0;
    int enable = 0;
    Edges<Table> setup_ns;
};

/// The variable that stands for what a flip-flop or a clock gate holds.
constexpr int state_variable = input_tables.size() - 1;

/// Logic with one output, a flip-flop with one of its outputs, or a clock gate.
struct Cell {
    Statement source;
    std::string name;
    double area_um2 = 0;
    std::vector<Pin> inputs;
    Pin output;
    /// Of logic.
    TruthTable function = 0;
    std::optional<FlipFlop> flip_flop;
    std::optional<ClockGate> clock_gate;
    const Library* library = nullptr;
    /// What its pins and its state mean in a condition.
    Variables variables;
};

/// The cells for general use whose names match none of the shell patterns in `dont_use`. Throws
/// BadInput, with the cell and the line, if one is not fully described; or for a pattern that
/// matches nothing.
std::vector<Cell> read_cells(const std::deque<Library>& libraries,
                             const std::vector<std::string>& dont_use);

}  // namespace gfsim::explore::liberty
