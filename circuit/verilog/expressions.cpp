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

std::string Expressions::joined(const Node& node, const std::string& symbol) {
    std::vector<std::string> terms;
    terms.reserve(node.operands.size());
    for (std::size_t i = 0; i < node.operands.size(); ++i) terms.push_back(read(node, i));
    return balanced(std::move(terms), symbol);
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

std::string Expressions::sum_of_products(std::vector<std::string> products, Vector& addend) {
    if (addend.constant == nullptr || !addend.constant->is_zero()) {
        products.push_back(signals_.read(addend));
    }
    return balanced(std::move(products), "^");
}

std::string Expressions::dot(const Node& node) {
    Vector& digit = operand(node, 0);
    std::vector<std::string> products;
    products.reserve(digit.width);
    for (int j = 0; j < digit.width; ++j) {
        products.push_back(gated(signals_.read(digit, j, 1), read(node, 2 + j), node.width));
    }
    return sum_of_products(std::move(products), operand(node, 1));
}

std::string Expressions::carryless(const Node& node) {
    Vector& b = operand(node, 1);
    std::vector<std::string> products;
    products.reserve(b.width);
    for (int j = 0; j < b.width; ++j) {
        const std::string row = signals_.placed(operand(node, 0), j - node.amount, node.width);
        products.push_back(gated(signals_.read(b, j, 1), row, node.width));
    }
    return sum_of_products(std::move(products), operand(node, 2));
}

std::string Expressions::gates(NodeId id, const std::string& name) {
    if (!lowered_) lowered_.emplace(block_);
    const Node& node = block_.nodes[id];
    std::unordered_map<Net, std::pair<Vector*, int>> operand_bits;
    for (const NodeId source : node.operands) {
        for (int i = 0; i < block_.width(source); ++i) {
            operand_bits.try_emplace(lowered_->nets(source)[i], vectors_[source], i);
        }
    }
    const auto gate_of = [&](Net net) -> const Gate& {
        return lowered_->netlist.gates[net - lowered_->pins.first_gate()];
    };
    std::set<Net> needed;
    for (std::vector pending(lowered_->nets(id).begin(), lowered_->nets(id).end());
         !pending.empty();) {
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
        for (const Net net : lowered_->nets(id).subspan(first, width))
            bits.push_back(wires.at(net));
        if (width == node.width) return concatenation(std::move(bits));
        chunks.push_back(signals_.read(signals_.wire(fmt::format("{}_from_{}", name, first), width,
                                                     concatenation(std::move(bits)))));
    }
    return concatenation(std::move(chunks));
}

}  // namespace gfsim::circuit::verilog
