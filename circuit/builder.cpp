#include "circuit/builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/operations.hpp"
#include "circuit/ordering.hpp"

namespace gfsim::circuit {
namespace {

constexpr NodeId unconnected = ~NodeId{0};

}  // namespace

Builder& Word::builder() const {
    if (builder_ == nullptr) throw CircuitError("a Word is used that was never given a signal");
    return *builder_;
}

int Word::width() const {
    return builder().node(*this).width;
}

Word Word::named(const std::string& name) const {
    builder().require_identifier(name);
    builder_->block_.names.emplace(node_, name);
    return *this;
}

const Register& Register::reset_to(std::uint64_t value) const {
    builder().reset_values_[index_] = value;
    return *this;
}

const Register& Register::when(Word condition, Word value) const {
    Builder& c = builder();
    const std::string user = "register " + c.describe(*this);
    c.require_width(condition, 1, "the condition of " + user);
    c.require_width(value, width(), user);
    c.block_.registers[index_].updates.push_back({condition.node(), value.node()});
    return *this;
}

const Register& Register::when(Word condition, std::uint64_t value) const {
    return when(condition, builder().constant(width(), value));
}

const Register& Register::on_start(Word value) const {
    return when(builder().start(), value);
}

const Register& Register::on_start(std::uint64_t value) const {
    return when(builder().start(), value);
}

const Register& Register::next(Word value) const {
    Builder& c = builder();
    const std::string user = "register " + c.describe(*this);
    c.require_width(value, width(), user);
    if (c.block_.registers[index_].next) c.fail(user + " is assigned twice");
    c.block_.registers[index_].next = value.node();
    return *this;
}

void Wire::drive(Word value) const {
    Builder& c = builder();
    c.require_width(value, width(), "wire " + c.describe(*this));
    Node& wire = c.block_.nodes[node()];
    if (!wire.operands.empty()) c.fail(fmt::format("wire {} is driven twice", c.describe(*this)));
    wire.operands = {value.node()};
}

const Child& Child::connect(const std::string& input, Word value) const {
    Block::Child& child = builder_->block_.children[index_];
    const int port = child.block->input_index(input);
    const std::string user = fmt::format("input '{}.{}'", child.name, input);
    builder_->require_width(value, child.block->width(child.block->inputs[port].node), user);
    if (child.inputs[port] != unconnected) builder_->fail(user + " is connected twice");
    child.inputs[port] = value.node();
    return *this;
}

Word Child::operator[](const std::string& output) const {
    const Block::Child& child = builder_->block_.children[index_];
    const int port = child.block->output_index(output);
    Word& word = builder_->child_outputs_[{index_, port}];
    if (!word) {
        const int width = child.block->width(child.block->outputs[port].node);
        word = builder_->add({Op::child_output, width, {}, 0, ChildPort{index_, port}}, {}, 0);
        word.named(child.name + "_" + output);
    }
    return word;
}

Section::Section(Builder& builder, const std::string& name, Role role)
    : builder_(builder), outer_(builder.section_) {
    std::vector<Block::Section>& sections = builder.block_.sections;
    const auto found = std::ranges::find_if(sections, [&](const Block::Section& section) {
        return section.name == name && section.role == role;
    });
    builder.section_ = static_cast<int>(found - sections.begin());
    if (found == sections.end()) sections.push_back({name, role});
}

Section::~Section() {
    builder_.section_ = outer_;
}

Builder::Builder(const std::string& name) : claimed_names_{"clk", "rst"} {
    block_.name = name;
    require_identifier(name);
}

Word Builder::input(const std::string& name, int width) {
    if (name == "start" && start_) return start_;
    claim(name);
    const Word word = add({Op::input, width, {}, static_cast<int>(block_.inputs.size())}, {}, 0);
    block_.inputs.push_back({name, word.node()});
    if (name == "start") start_ = word;
    return word.named(name);
}

Word Builder::start() {
    return input("start", 1);
}

Word Builder::held(Word input) {
    if (block_.nodes[own(input)].op != Op::input) fail(describe(input) + " is not an input");
    const int port = node(input).amount;
    start();
    const Word copy = this->input(block_.inputs[port].name + "_held", input.width());
    block_.inputs.back().copy_of = port;
    return copy;
}

void Builder::output(const std::string& name, Word value) {
    require_identifier(name);
    for (const auto* ports : {&block_.inputs, &block_.outputs}) {
        for (const Block::Port& port : *ports) {
            if (port.name == name) fail(fmt::format("two ports are named '{}'", name));
        }
    }
    block_.outputs.push_back({name, own(value)});
}

Word Builder::constant(const Bits& value) {
    return add({Op::constant, value.width(), {}, 0, value}, {}, 0);
}

Word Builder::constant(int width, std::uint64_t value) {
    if (width < 1 || (width < 64 && value >> width != 0)) {
        fail(fmt::format("the constant {} does not fit in {} bits", value, width));
    }
    return constant(Bits(width, value));
}

Register Builder::reg(const std::string& name, int width) {
    claim(name);
    const int index = static_cast<int>(block_.registers.size());
    const Word value = add({Op::state, width, {}, index}, {}, width).named(name);
    block_.registers.push_back({name, value.node()});
    return {value, index};
}

// A wire is a sum of one term, which lowers to no gate.
Wire Builder::wire(const std::string& name, int width) {
    const Word value = add({Op::sum, width}, {}, 0).named(name);
    wires_.push_back(value.node());
    return Wire(value);
}

Child Builder::instantiate(const std::string& name, BlockPtr block) {
    claim(name);
    count_gates(block->gate_bound);
    const std::vector<NodeId> inputs(block->inputs.size(), unconnected);
    block_.children.push_back({name, std::move(block), inputs});
    return {*this, static_cast<int>(block_.children.size()) - 1};
}

void Builder::note(const std::string& line) {
    if (std::ranges::count(block_.notes, line) == 0) block_.notes.push_back(line);
}

void Builder::declare(Protocol protocol) {
    block_.protocol = std::move(protocol);
    block_.declares_protocol = true;
}

void Builder::probe(ProbeKind kind, const std::string& name, Word bit) {
    require_width(bit, 1, fmt::format("probe '{}'", name));
    block_.probes.push_back({kind, name, bit.node()});
}

Block Builder::finish() {
    for (int i = 0; i < block_.registers.size(); ++i) finish_register(i);
    for (const NodeId wire : wires_) {
        if (block_.nodes[wire].operands.empty()) {
            fail(fmt::format("wire '{}' is never driven", block_.names[wire]));
        }
    }
    for (const Block::Child& child : block_.children) {
        const auto open = std::ranges::find(child.inputs, unconnected);
        if (open != child.inputs.end()) {
            fail(fmt::format("input '{}.{}' is never connected", child.name,
                             child.block->inputs[open - child.inputs.begin()].name));
        }
    }
    return with_ordered_nodes(std::move(block_));
}

Word Builder::add(Node node, const std::vector<Word>& operands, std::int64_t gates) {
    if (node.width < 1) fail(fmt::format("a signal cannot be {} bits wide", node.width));
    count_gates(gates);
    node.operands.reserve(operands.size());
    for (const Word operand : operands) node.operands.push_back(own(operand));
    node.section = section_;
    block_.nodes.push_back(std::move(node));
    return {*this, static_cast<NodeId>(block_.nodes.size() - 1)};
}

std::string Builder::describe(Word word) const {
    // An unnamed signal is told by the nearest named one that it is computed from.
    NodeId source = own(word);
    while (!block_.names.contains(source) && !block_.nodes[source].operands.empty()) {
        source = block_.nodes[source].operands.front();
    }
    const std::string size = fmt::format("({} bit{})", word.width(), word.width() == 1 ? "" : "s");
    if (!block_.names.contains(source)) return "a constant " + size;
    return fmt::format("{}'{}' {}", source == word.node() ? "" : "a signal made from ",
                       block_.names.at(source), size);
}

void Builder::fail(const std::string& problem) const {
    throw CircuitError(fmt::format("block '{}': {}", block_.name, problem));
}

void Builder::require_width(Word word, int width, const std::string& user) const {
    if (block_.width(own(word)) != width) {
        fail(fmt::format("widths differ: {} takes {} bit{}, but is given {}", user, width,
                         width == 1 ? "" : "s", describe(word)));
    }
}

NodeId Builder::own(Word word) const {
    if (!word) fail("a Word is used that was never given a signal");
    if (&word.builder() != this) fail("a signal of another block is used; pass it through a port");
    return word.node();
}

void Builder::claim(const std::string& name) {
    require_identifier(name);
    if (!claimed_names_.insert(name).second) fail(fmt::format("the name '{}' is taken", name));
}

void Builder::require_identifier(const std::string& name) const {
    if (!is_identifier(name)) {
        fail(quote(name) + " is not a name: use letters, digits and _, and no digit first");
    }
}

void Builder::count_gates(std::int64_t gates) {
    block_.gate_bound += gates;
    if (block_.gate_bound > max_gates) {
        throw Infeasible("the design has more than 10^8 gates, which is the limit");
    }
}

void Builder::finish_register(int index) {
    Block::Register& reg = block_.registers[index];
    if (!reg.next && reg.updates.empty()) {
        fail(fmt::format("register '{}' is never assigned", reg.name));
    }
    const int width = block_.width(reg.value);
    if (reset_values_.contains(index)) {
        if (!reset_) reset_ = add({Op::reset, 1}, {}, 0).named("rst");
        const Word value = constant(width, reset_values_.at(index));
        // Updates to one value can come in any order. The reset is never late, so it goes deepest.
        const auto other =
            std::ranges::find_if(reg.updates, [&](const Block::Register::Update& update) {
                const Node& taken = block_.nodes[update.value];
                return taken.op != Op::constant || taken.bits() != node(value).bits();
            });
        reg.updates.insert(other, {reset_.node(), value.node()});
    }
    count_gates(width * std::ssize(reg.updates));
}

}  // namespace gfsim::circuit
