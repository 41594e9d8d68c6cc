#include "circuit/circuit.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/ordering.hpp"

namespace gfsim::circuit {

Circuit::Circuit(BlockPtr top, Form form) : form_(form), top_(in_form(std::move(top))) {
    add_instance(*top_, "", -1, -1);
    link_operands();
    find_drivers();
    for (int i = 0; i < instances_.size(); ++i) {
        const Block& block = *instances_[i].block;
        for (const Block::Register& reg : block.registers) {
            registers_.push_back({instances_[i].prefix + reg.name, block.width(reg.value), i,
                                  driver(i, reg.value), add_next_value(i, reg)});
        }
    }
}

BlockPtr Circuit::in_form(BlockPtr block) const {
    while (form_ == Form::first && block->first_form) block = block->first_form;
    return block;
}

std::unique_ptr<const Circuit> Circuit::first_form() const {
    const auto was_changed = [](const Instance& instance) {
        return instance.block->first_form != nullptr;
    };
    return std::ranges::any_of(instances_, was_changed)
               ? std::make_unique<Circuit>(top_, Form::first)
               : nullptr;
}

Signal Circuit::add_next_value(int instance, const Block::Register& reg) {
    const int width = instances_[instance].block->width(reg.value);
    Signal next = driver(instance, reg.next.value_or(reg.value));
    for (const auto& [condition, value] : reg.updates | std::views::reverse) {
        operands_.insert(operands_.end(),
                         {driver(instance, condition), driver(instance, value), next});
        first_operand_.push_back(static_cast<std::uint32_t>(operands_.size()));
        next = static_cast<Signal>(nodes_.size());
        nodes_.push_back(&selections_->try_emplace(width, Node{Op::select, width}).first->second);
    }
    return next;
}

void Circuit::add_instance(const Block& block, const std::string& prefix, int parent, int index) {
    const int self = static_cast<int>(instances_.size());
    instances_.push_back({prefix, &block, parent, index, {}, static_cast<Signal>(nodes_.size())});
    for (const Node& node : block.nodes) nodes_.push_back(&node);
    for (int i = 0; i < block.children.size(); ++i) {
        instances_[self].children.push_back(static_cast<int>(instances_.size()));
        add_instance(*in_form(block.children[i].block), prefix + block.children[i].name + ".", self,
                     i);
    }
}

// A port between two instances becomes a signal with the other side as its one operand.
void Circuit::link_operands() {
    for (const Instance& instance : instances_) {
        for (const Node& node : instance.block->nodes) {
            first_operand_.push_back(static_cast<std::uint32_t>(operands_.size()));
            for (const NodeId operand : node.operands) {
                operands_.push_back(instance.first_signal + operand);
            }
            if (node.op == Op::input && instance.parent >= 0) {
                const Instance& parent = instances_[instance.parent];
                const Block::Child& self = parent.block->children[instance.index_in_parent];
                operands_.push_back(parent.first_signal + self.inputs[node.amount]);
            } else if (node.op == Op::child_output) {
                const Instance& child = instances_[instance.children[node.child_port().child]];
                operands_.push_back(child.first_signal +
                                    child.block->outputs[node.child_port().port].node);
            }
        }
    }
    first_operand_.push_back(static_cast<std::uint32_t>(operands_.size()));
}

void Circuit::find_drivers() {
    drivers_.resize(nodes_.size());
    std::iota(drivers_.begin(), drivers_.end(), 0);
    const auto report_loop = [&](const std::vector<Signal>& loop) {
        std::vector<std::string> names;
        for (const Instance& instance : instances_) {
            for (const Signal signal : loop) {
                const auto name = instance.block->names.find(signal - instance.first_signal);
                if (name == instance.block->names.end()) continue;
                names.push_back(quote(instance.prefix + name->second));
            }
        }
        throw CircuitError(fmt::format("block '{}': a combinational loop runs through {}",
                                       top_->name, boost::join(names, ", ")));
    };
    const std::vector<Signal> order = dependency_order(
        nodes_.size(), drivers_, [&](Signal signal) { return operands(signal); }, report_loop);
    for (const Signal signal : order) {
        const Op op = node(signal).op;
        if ((is_source(op) || op == Op::sum) && operands(signal).size() == 1) {
            drivers_[signal] = drivers_[operands(signal).front()];
        }
    }
    for (Signal& operand : operands_) operand = drivers_[operand];
}

}  // namespace gfsim::circuit
