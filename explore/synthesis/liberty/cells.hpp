#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "explore/synthesis/liberty/boolean.hpp"
#include "explore/synthesis/liberty/tables.hpp"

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

/// Logic with one output, or a flip-flop with one of its outputs.
struct Cell {
    Statement source;
    std::string name;
    double area_um2 = 0;
    std::vector<Pin> inputs;
    Pin output;
    /// Of logic.
    TruthTable function = 0;
    std::optional<FlipFlop> flip_flop;
};

/// The cells for general use whose names match none of the shell patterns in `dont_use`. Throws
/// BadInput, with the cell and the line, if one is not fully described; or for a pattern that
/// matches nothing.
std::vector<Cell> read_cells(const Statement& library, const TableReader& tables,
                             const std::vector<std::string>& dont_use);

}  // namespace gfsim::explore::liberty
