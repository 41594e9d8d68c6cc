#include "arch/processor/dataflow.hpp"

#include <map>

#include "arch/blocks/inversion_chain.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

class Unroller {
public:
    using Kind = Dataflow::Kind;
    /// The node that each variable holds.
    using Variables = std::map<std::string, int>;

    Unroller(std::vector<Dataflow::Node>& nodes, const ChainedMachine& machine)
        : nodes_(nodes), machine_(machine) {}

    /// Gives the variables that the formula assigns.
    Variables append(const Formula& formula, Dataflow::Part part) {
        part_ = part;
        Variables assigned;
        std::vector<int> node_of;
        for (const Formula::Operation& operation : formula.operations()) {
            std::vector<int> operands;
            operands.reserve(operation.operands.size());
            for (const int operand : operation.operands) operands.push_back(node_of[operand]);
            node_of.push_back(translate(operation, operands));
            if (!operation.target.empty()) assigned[operation.target] = node_of.back();
        }
        for (const auto& [name, node] : assigned) variables_[name] = node;
        return assigned;
    }

    int add(Dataflow::Node node) {
        const int index = static_cast<int>(nodes_.size());
        for (const int operand : node.operands) nodes_[operand].readers.push_back(index);
        node.part = part_;
        nodes_.push_back(std::move(node));
        return index;
    }

private:
    int translate(const Formula::Operation& operation, const std::vector<int>& operands) {
        switch (operation.kind) {
        case Formula::Kind::read:
            if (operation.registers.size() < 2) return read(operation.source);
            return add(
                {Kind::choice, {read(operation.registers[0]), read(operation.registers[1])}});
        case Formula::Kind::copy:
            return operands[0];
        case Formula::Kind::add:
            return add({Kind::sum, operands});
        case Formula::Kind::square:
            return raise(operands[0], 1);
        case Formula::Kind::multiply:
            return multiply(operands[0], operands[1]);
        case Formula::Kind::invert:
            break;
        }
        int chain = operands[0];
        for (const ChainStep& step : inversion_chain(machine_.m))
            chain = multiply(raise(chain, step.squarings), step.times_input ? operands[0] : chain);
        return raise(chain, 1);
    }

    int read(const std::string& name) {
        if (!variables_.contains(name)) variables_[name] = add({Kind::source, {}, name});
        return variables_.at(name);
    }

    int multiply(int a, int b) {
        return add({.kind = Kind::product, .operands = {a, b}, .clocks = machine_.product_clocks});
    }

    int raise(int value, int squarings) {
        if (squarings == 1 || machine_.squarers == 0)
            return add({.kind = Kind::square, .operands = {value}, .squarings = squarings});
        // One squaring fits behind the multiplier, where it may save the power unit a clock.
        if ((squarings - 1) % machine_.squarers == 0) {
            value = add({.kind = Kind::square, .operands = {value}, .squarings = 1});
            --squarings;
        }
        return add({.kind = Kind::power,
                    .operands = {value},
                    .squarings = squarings,
                    .clocks = ceil_div(squarings, machine_.squarers)});
    }

    std::vector<Dataflow::Node>& nodes_;
    const ChainedMachine& machine_;
    Dataflow::Part part_ = Dataflow::Part::first_pass;
    Variables variables_;
};

}  // namespace

Dataflow::Dataflow(const Loop& loop, const ChainedMachine& machine) {
    Unroller unroller(nodes, machine);
    unroller.append(loop.before, Part::first_pass);
    unroller.append(loop.body, Part::first_pass);
    const int first_repeated = static_cast<int>(nodes.size());
    unroller.append(loop.body, Part::repeated_pass);
    // The first pass has read every source, so the second is the same without them.
    for (int first = 0, repeated = first_repeated; first < first_repeated; ++first) {
        if (nodes[first].kind == Kind::source) continue;
        nodes[first].twin = repeated;
        nodes[repeated++].twin = first;
    }
    for (const auto& [name, value] : unroller.append(loop.after, Part::after))
        unroller.add({loop.tested.contains(name) ? Kind::test : Kind::result, {value}, name});
}

}  // namespace gfsim::arch
