#include "circuit/verilog/expressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace gfsim::circuit::verilog {
namespace {

std::string gated(const std::string& bit, const std::string& word, int width) {
    if (width == 1) return fmt::format("({} & {})", bit, word);
    return fmt::format("({{{}{{{}}}}} & {})", width, bit, word);
}

}  // namespace

std::string Expressions::of(NodeId id, const std::string& name) {
    const Node& node = block_.nodes[id];
    switch (node.op) {
    case Op::wiring:
        return wiring(node);
    case Op::sum:
        return joined(node, "^");
    case Op::bitwise_and:
        return joined(node, "&");
    case Op::bitwise_or:
        return joined(node, "|");
    case Op::bitwise_not:
        return "~" + read(node, 0);
    case Op::times:
        return gated(read(node, 0), read(node, 1), node.width);
    case Op::select:
        return fmt::format("{} ? {} : {}", read(node, 0), read(node, 1), read(node, 2));
    case Op::any:
        return "|" + read(node, 0);
    case Op::equals:
        return fmt::format("{} == {}", read(node, 0), literal(node.bits()));
    case Op::increment:
        return fmt::format("{} + {}'h1", read(node, 0), node.width);
    case Op::remainder:
        return remainder(node, name);
    case Op::dot:
        return dot(node);
    case Op::carryless:
        return carryless(node);
    default:
        return gates(id, name);
    }
}

const LoweredBlock& Expressions::lowered() {
    if (lowered_) return *lowered_;
    const LoweredBlock& block = lowered_.emplace(block_);
    depths_.resize(block.pins.first_gate());
    depths_[low_net] = depths_[high_net] = Term::constant;
    for (const Gate& gate : block.netlist.gates) {
        const auto [a, b, c] = gate.inputs;
        depths_.push_back(1 + std::max({depths_[a], depths_[b], depths_[c]}));
    }
    return block;
}

std::vector<int> Expressions::depths(const Node& node, std::size_t index, int offset) {
    const std::span<const Net> nets = lowered().nets(node.operands[index]);
    std::vector<int> placed(node.width, Term::constant);
    const int end = std::min<int>(node.width, offset + std::ssize(nets));
    for (int i = std::max(0, offset); i < end; ++i) placed[i] = depths_[nets[i - offset]];
    return placed;
}

std::string Expressions::joined(const Node& node, const std::string& symbol) {
    if (node.operands.size() == 2) return balanced({read(node, 0), read(node, 1)}, symbol);
    std::vector<Term> terms;
    terms.reserve(node.operands.size());
    for (std::size_t i = 0; i < node.operands.size(); ++i)
        terms.push_back({read(node, i), depths(node, i)});
    return earliest_first(std::move(terms), symbol);
}

std::string Expressions::wiring(const Node& node) {
    std::vector<Part> parts;
    for (const auto& [index, from, to, width] : node.segments()) {
        parts.push_back({&operand(node, index), from, to, width});
    }
    return signals_.assemble(parts, node.width);
}

// Long division, as many quotient bits at a time as do not depend on each other.
std::string Expressions::remainder(const Node& node, const std::string& name) {
    const Divisor& divisor = node.divisor();
    Vector* rest = &operand(node, 0);
    int offset = node.amount;
    for (int width = rest->width + offset;;) {
        const int quotient_bits = std::min(width - divisor[0], divisor[0] - divisor[1]);
        width -= quotient_bits;
        Vector& quotient = signals_.wire(name + "_q", quotient_bits,
                                         signals_.placed(*rest, offset - width, quotient_bits));
        std::vector<std::string> terms;
        for (const int exponent : std::span(divisor).subspan(1)) {
            terms.push_back(signals_.placed(quotient, width - divisor[0] + exponent, width));
        }
        terms.push_back(signals_.placed(*rest, offset, width));
        std::string difference = balanced(std::move(terms), "^");
        if (width == node.width) return difference;
        rest = &signals_.wire(name + "_r", width, difference);
        offset = 0;
    }
}

Term Expressions::product(const Node& node, std::size_t digit, int bit, std::size_t row,
                          int offset) {
    Term term{gated(signals_.read(operand(node, digit), bit, 1),
                    signals_.placed(operand(node, row), offset, node.width), node.width),
              depths(node, row, offset)};
    const int factor_depth = depths_[lowered().nets(node.operands[digit])[bit]];
    for (int& depth : term.depths) {
        if (depth != Term::constant) depth = 1 + std::max(depth, factor_depth);
    }
    return term;
}

std::string Expressions::sum_of_products(const Node& node, std::vector<Term> products,
                                         std::size_t addend) {
    const Bits* constant = operand(node, addend).constant;
    if (constant == nullptr || !constant->is_zero()) {
        products.push_back({read(node, addend), depths(node, addend)});
    }
    return earliest_first(std::move(products), "^");
}

std::string Expressions::dot(const Node& node) {
    std::vector<Term> products(operand(node, 0).width);
    for (int j = 0; j < products.size(); ++j) products[j] = product(node, 0, j, 2 + j, 0);
    return sum_of_products(node, std::move(products), 1);
}

std::string Expressions::carryless(const Node& node) {
    std::vector<Term> products(operand(node, 1).width);
    for (int j = 0; j < products.size(); ++j) products[j] = product(node, 1, j, 0, j - node.amount);
    return sum_of_products(node, std::move(products), 2);
}

std::string Expressions::gates(NodeId id, const std::string& name) {
    const LoweredBlock& block = lowered();
    const Node& node = block_.nodes[id];
    std::unordered_map<Net, std::pair<Vector*, int>> operand_bits;
    for (const NodeId source : node.operands) {
        for (int i = 0; i < block_.width(source); ++i) {
            operand_bits.try_emplace(block.nets(source)[i], vectors_[source], i);
        }
    }
    const auto gate_of = [&](Net net) -> const Gate& {
        return block.netlist.gates[net - block.pins.first_gate()];
    };
    std::set<Net> needed;
    for (std::vector pending(block.nets(id).begin(), block.nets(id).end()); !pending.empty();) {
        const Net net = pending.back();
        pending.pop_back();
        if (is_constant(net) || !needed.insert(net).second || operand_bits.contains(net)) continue;
        pending.insert(pending.end(), gate_of(net).inputs.begin(), gate_of(net).inputs.end());
    }

    // Each bit of an operand is taken out of its vector once.
    std::unordered_map<Net, std::string> wires{{low_net, "1'b0"}, {high_net, "1'b1"}};
    for (const Net net : needed) {
        std::string value;
        if (const auto bit = operand_bits.find(net); bit != operand_bits.end()) {
            value = signals_.read(*bit->second.first, bit->second.second, 1);
        } else {
            static constexpr std::array forms{"{} & {}", "{} ^ {}", "{} | {}", "~{}",
                                              "{} ? {} : {}"};
            const auto [a, b, c] = gate_of(net).inputs;
            value = fmt::format(fmt::runtime(forms[static_cast<std::size_t>(gate_of(net).kind)]),
                                wires.at(a), wires.at(b), wires.at(c));
        }
        wires[net] =
            signals_.read(signals_.wire(fmt::format("g{}_{}", id, wires.size()), 1, value));
    }

    // Verilator takes time and memory quadratic in the width of a concatenation of single bits.
    constexpr int chunk_width = 32;
    std::vector<std::string> chunks;
    for (int first = 0; first < node.width; first += chunk_width) {
        const int width = std::min(chunk_width, node.width - first);
        std::vector<std::string> bits;
        for (const Net net : block.nets(id).subspan(first, width)) bits.push_back(wires.at(net));
        if (width == node.width) return concatenation(std::move(bits));
        chunks.push_back(signals_.read(signals_.wire(fmt::format("{}_from_{}", name, first), width,
                                                     concatenation(std::move(bits)))));
    }
    return concatenation(std::move(chunks));
}

}  // namespace gfsim::circuit::verilog
