#pragma once

#include <optional>

#include "circuit/gates/lower_block.hpp"
#include "circuit/verilog/signals.hpp"
#include "circuit/verilog/trees.hpp"
#include "circuit/verilog/verilog.hpp"

namespace gfsim::circuit::verilog {

/// Writes the logic of one block. Regular operations become vector expressions, and irregular
/// ones one scalar wire for each gate: those are the forms that simulators run fastest.
class Expressions {
public:
    /// `vectors` says what each node is called, by the time that another reads it.
    Expressions(const Block& block, const std::vector<Vector*>& vectors, Signals& signals,
                SlidingStyle style)
        : block_(block), vectors_(vectors), signals_(signals), style_(style) {}

    /// The value of a node that is not a source. Wires that it needs begin with `name`.
    std::string of(NodeId id, const std::string& name);

private:
    Vector& operand(const Node& node, std::size_t index) { return *vectors_[node.operands[index]]; }
    std::string read(const Node& node, std::size_t index) {
        return signals_.read(operand(node, index));
    }
    const LoweredBlock& lowered();
    /// Of an operand's bits, as Signals::placed() lays them into the node's width.
    std::vector<int> depths(const Node& node, std::size_t index, int offset = 0);
    /// Bit `bit` of the operand `digit`, times the placed operand `row`.
    Term product(const Node& node, std::size_t digit, int bit, std::size_t row, int offset);
    std::string joined(const Node& node, const std::string& symbol);
    std::string wiring(const Node& node);
    std::string remainder(const Node& node, const std::string& name);
    std::string sum_of_products(const Node& node, std::vector<Term> products, std::size_t addend);
    std::string dot(const Node& node);
    std::string carryless(const Node& node);
    std::string sliding(const Node& node, const std::string& name);
    std::vector<std::string> diagonal_rows(const std::vector<Vector*>& products,
                                           const std::string& name);
    std::string gates(NodeId id, const std::string& name);

    const Block& block_;
    const std::vector<Vector*>& vectors_;
    Signals& signals_;
    SlidingStyle style_;
    std::optional<LoweredBlock> lowered_;
    /// By net of lowered_.
    std::vector<int> depths_;
};

}  // namespace gfsim::circuit::verilog
