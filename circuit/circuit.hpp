#pragma once

#include <span>
#include <string>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// A node of one instance, numbered through the whole circuit.
using Signal = std::uint32_t;

/// A top block with its hierarchy laid out: every instance, and the word-level graph across them.
class Circuit {
public:
    struct Instance {
        /// "" for the top, else its dotted path and a last dot: "row_0.pe_1.".
        std::string prefix;
        const Block* block;
        int parent;           ///< -1 for the top
        int index_in_parent;  ///< among the parent block's children
        std::vector<int> children;
        Signal first_signal;
    };
    struct Register {
        /// Dotted: "z", "pe_0_1.s".
        std::string path;
        int width;
        int instance;
        Signal value;
        /// A chain of selections, one for each update, which no block has as nodes.
        Signal next;
    };

    enum class Form : std::uint8_t {
        as_given,
        first,  ///< with Block::first_form in place of each block that has one
    };

    /// Throws CircuitError for a combinational loop that crosses blocks.
    explicit Circuit(BlockPtr top, Form form = Form::as_given);

    /// The same registers and ports, as they were before any pass. Null if that is this circuit.
    std::unique_ptr<const Circuit> first_form() const;

    const Block& top() const { return *top_; }
    /// The top is the first, and a parent comes before its children.
    const std::vector<Instance>& instances() const { return instances_; }
    /// Instance by instance, in the order of each block's own.
    const std::vector<Register>& registers() const { return registers_; }

    std::size_t signal_count() const { return nodes_.size(); }
    const Node& node(Signal signal) const { return *nodes_[signal]; }
    /// What drives a node, seen through ports and plain wires.
    Signal driver(int instance, NodeId node) const {
        return drivers_[instances_[instance].first_signal + node];
    }
    /// The drivers of a signal's operands.
    std::span<const Signal> operands(Signal signal) const {
        return {operands_.data() + first_operand_[signal],
                operands_.data() + first_operand_[signal + 1]};
    }

private:
    BlockPtr in_form(BlockPtr block) const;
    void add_instance(const Block& block, const std::string& prefix, int parent, int index);
    void link_operands();
    void find_drivers();
    Signal add_next_value(int instance, const Block::Register& reg);

    Form form_;
    BlockPtr top_;
    std::vector<Instance> instances_;
    std::vector<Register> registers_;
    std::vector<const Node*> nodes_;
    /// By width.
    std::shared_ptr<std::map<int, Node>> selections_ = std::make_shared<std::map<int, Node>>();
    std::vector<Signal> drivers_;
    std::vector<Signal> operands_;
    std::vector<std::uint32_t> first_operand_;
};

}  // namespace gfsim::circuit
