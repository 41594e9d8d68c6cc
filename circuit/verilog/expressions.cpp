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
    case Op::sliding:
        return style_ == SlidingStyle::vectors ? sliding(node, name) : gates(id, name);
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

std::string Expressions::sliding(const Node& node, const std::string& name) {
    const SlidingForm& form = node.form();
    const int slices = operand(node, 2).width;
    const auto repeated = [&](Vector& source, const char* suffix) -> Vector& {
        const int width = source.width + slices - 1;
        std::vector<Part> parts;
        for (int to = 0; to < width; to += source.width) {
            parts.push_back({&source, 0, to, std::min(source.width, width - to)});
        }
        return signals_.wire(name + suffix, width, signals_.assemble(parts, width));
    };
    Vector& a = form.a_slides ? repeated(operand(node, 0), "_a") : operand(node, 0);
    Vector& b = repeated(operand(node, 1), "_b");

    std::vector<Vector*> trees;
    for (const std::vector<int>& taps : form.trees) {
        std::vector<std::string> terms;
        terms.reserve(taps.size());
        for (const int tap : taps) terms.push_back(signals_.read(b, tap, slices));
        trees.push_back(
            &signals_.wire(fmt::format("{}_tree_{}", name, trees.size()), slices,
                           taps.empty() ? literal(Bits(slices)) : balanced(terms, "^")));
    }
    std::vector<Vector*> products;
    for (const auto& [a_bit, tree] : form.products) {
        const std::string masked =
            form.a_slides ? fmt::format("({} & {})", signals_.read(a, a_bit, slices), read(node, 2))
                          : gated(signals_.read(a, a_bit, 1), read(node, 2), slices);
        products.push_back(&signals_.wire(fmt::format("{}_product_{}", name, products.size()),
                                          slices, masked + " & " + signals_.read(*trees[tree])));
    }
    std::vector<std::string> terms;
    if (form.output == SlidingForm::Output::diagonal) {
        terms = diagonal_rows(products, name);
    } else {
        for (Vector* product : products) terms.push_back(signals_.read(*product));
    }
    terms.push_back(read(node, 3));
    return balanced(std::move(terms), "^");
}

// Products that are as far apart as they are wide do not overlap, so row r holds products r,
// r + slices, and so on. Bit r of each product that is left over fills the row's gap exactly.
std::vector<std::string> Expressions::diagonal_rows(const std::vector<Vector*>& products,
                                                    const std::string& name) {
    const int width = static_cast<int>(products.size());
    const int slices = products.front()->width;
    const int tiled = width / slices * slices;
    std::vector<std::string> rows;
    for (int r = 0; r < slices; ++r) {
        std::vector<Piece> pieces;
        for (int k = r; k < tiled; k += slices)
            pieces.push_back({signals_.read(*products[k]), slices});
        for (int k = tiled; k < width; ++k)
            pieces.push_back({signals_.read(*products[k], r, 1), 1});
        const std::string row_name = fmt::format("{}_row_{}", name, r);
        Vector& row = signals_.wire(row_name, width, signals_.packed(pieces, row_name));
        const int shift = r % width;
        rows.push_back(shift == 0 ? signals_.read(row)
                                  : signals_.assemble({{&row, width - shift, 0, shift},
                                                       {&row, 0, shift, width - shift}},
                                                      width));
    }
    return rows;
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

    std::vector<Piece> bits;
    for (const Net net : block.nets(id)) bits.push_back({wires.at(net), 1});
    return signals_.packed(bits, name);
}

}  // namespace gfsim::circuit::verilog
