#include "circuit/gates/lower_operation.hpp"

#include <algorithm>
#include <stdexcept>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {
namespace {

/// Bit i is one tree over the terms that `collect(i, terms)` adds.
template <typename Collect>
void trees(GateBuilder& g, GateKind kind, std::span<Net> out, const Collect& collect) {
    std::vector<Net> terms;
    for (int i = 0; i < out.size(); ++i) {
        terms.clear();
        collect(i, terms);
        out[i] = g.tree(kind, terms);
    }
}

void bitwise(GateBuilder& g, GateKind kind, const std::vector<Nets>& operands, std::span<Net> out) {
    trees(g, kind, out, [&](int i, std::vector<Net>& terms) {
        for (const Nets operand : operands) terms.push_back(operand[i]);
    });
}

/// The bits that must be one are ANDed, and those that must be zero are ORed.
Net equals(GateBuilder& g, Nets x, const Bits& value) {
    std::vector<Net> ones;
    std::vector<Net> zeros;
    for (int i = 0; i < x.size(); ++i) (value[i] ? ones : zeros).push_back(x[i]);
    ones.push_back(g.not_of(g.tree(GateKind::or2, zeros)));
    return g.tree(GateKind::and2, ones);
}

struct Comparison {
    Net differ;
    Net less;  ///< only meaningful where they differ
};

Comparison compare(GateBuilder& g, Nets a, Nets b) {
    if (a.size() == 1) return {g.xor_of(a[0], b[0]), b[0]};
    const std::size_t half = a.size() / 2;
    const Comparison low = compare(g, a.first(half), b.first(half));
    const Comparison high = compare(g, a.subspan(half), b.subspan(half));
    return {g.or_of(high.differ, low.differ), g.mux(high.differ, high.less, low.less)};
}

/// The carries are a Sklansky prefix network.
void increment(GateBuilder& g, Nets x, std::span<Net> out) {
    std::vector<Net> all_ones(x.begin(), x.end());
    for (std::size_t span = 1; span < x.size(); span *= 2) {
        for (std::size_t i = 0; i < x.size(); ++i) {
            if ((i & span) != 0) all_ones[i] = g.and_of(all_ones[i], all_ones[i / span * span - 1]);
        }
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
        out[i] = g.xor_of(x[i], i == 0 ? high_net : all_ones[i - 1]);
    }
}

/// The first `count` lines of a decoder, from those of the two halves of the address.
std::vector<Net> decode(GateBuilder& g, Nets address, std::size_t count) {
    if (address.size() == 1) return {g.not_of(address[0]), address[0]};
    const std::size_t half = address.size() / 2;
    const std::vector<Net> low = decode(g, address.first(half), std::size_t{1} << half);
    const std::vector<Net> high = decode(g, address.subspan(half), ((count - 1) >> half) + 1);
    std::vector<Net> lines(count);
    for (std::size_t i = 0; i < count; ++i)
        lines[i] = g.and_of(high[i >> half], low[i % low.size()]);
    return lines;
}

void rom(GateBuilder& g, Nets address, const std::vector<Bits>& words, std::span<Net> out) {
    const std::vector<Net> lines = decode(g, address, words.size());
    trees(g, GateKind::or2, out, [&](int bit, std::vector<Net>& terms) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            if (words[i][bit]) terms.push_back(lines[i]);
        }
    });
}

/// From the top down, each bit is the dividend's plus those of the quotient that reach it.
void remainder(GateBuilder& g, Nets x, const Divisor& divisor, int shift, std::span<Net> out) {
    const int degree = divisor.front();
    std::vector<Net> bits(shift, low_net);
    bits.insert(bits.end(), x.begin(), x.end());
    std::vector<Net> terms;
    for (int i = static_cast<int>(bits.size()) - 1; i >= 0; --i) {
        terms.assign(1, bits[i]);
        for (const int exponent : std::span(divisor).subspan(1)) {
            const int quotient_bit = i - exponent + degree;
            if (i >= exponent && quotient_bit < bits.size()) terms.push_back(bits[quotient_bit]);
        }
        if (terms.size() > 1) bits[i] = g.tree(GateKind::xor2, terms);
    }
    std::copy_n(bits.begin(), degree, out.begin());
}

void dot(GateBuilder& g, Nets digit, Nets addend, std::span<const Nets> rows, std::span<Net> out) {
    trees(g, GateKind::xor2, out, [&](int i, std::vector<Net>& terms) {
        terms.push_back(addend[i]);
        for (std::size_t j = 0; j < rows.size(); ++j)
            terms.push_back(g.and_of(digit[j], rows[j][i]));
    });
}

void carryless(GateBuilder& g, Nets a, Nets b, Nets addend, int from, std::span<Net> out) {
    trees(g, GateKind::xor2, out, [&](int i, std::vector<Net>& terms) {
        terms.push_back(addend[i]);
        const int power = from + i;
        const int last = std::min<int>(power, std::ssize(b) - 1);
        for (int j = std::max<int>(0, power - std::ssize(a) + 1); j <= last; ++j) {
            terms.push_back(g.and_of(b[j], a[power - j]));
        }
    });
}

void copy_network(GateBuilder& g, const Network& network, Nets input, std::span<Net> out) {
    std::vector<Net> renamed{low_net, high_net, reset_net};
    renamed.insert(renamed.end(), input.begin(), input.end());
    for (const Gate& gate : network.gates) renamed.push_back(g.copy(gate, renamed));
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = renamed[network.outputs[i]];
}

}  // namespace

void lower_operation(GateBuilder& g, const Node& node, const std::vector<Nets>& operands,
                     std::span<Net> out) {
    const Nets x = operands.front();
    switch (node.op) {
    case Op::wiring:
        for (const auto& [operand, from, to, width] : node.segments()) {
            std::ranges::copy(operands[operand].subspan(from, width), out.begin() + to);
        }
        return;
    case Op::linear:
        return trees(g, GateKind::xor2, out, [&](int i, std::vector<Net>& terms) {
            for (const int tap : node.map().rows[i]) terms.push_back(x[tap]);
        });
    case Op::sum:
        return bitwise(g, GateKind::xor2, operands, out);
    case Op::bitwise_and:
        return bitwise(g, GateKind::and2, operands, out);
    case Op::bitwise_or:
        return bitwise(g, GateKind::or2, operands, out);
    case Op::bitwise_not:
        for (int i = 0; i < node.width; ++i) out[i] = g.not_of(x[i]);
        return;
    case Op::times:
        for (int i = 0; i < node.width; ++i) out[i] = g.and_of(x[0], operands[1][i]);
        return;
    case Op::select:
        for (int i = 0; i < node.width; ++i) out[i] = g.mux(x[0], operands[1][i], operands[2][i]);
        return;
    case Op::any:
        out[0] = g.tree(GateKind::or2, x);
        return;
    case Op::equals:
        out[0] = equals(g, x, node.bits());
        return;
    case Op::less: {
        const Comparison whole = compare(g, x, operands[1]);
        out[0] = g.and_of(whole.differ, whole.less);
        return;
    }
    case Op::increment:
        return increment(g, x, out);
    case Op::rom:
        return rom(g, x, node.rom_words(), out);
    case Op::remainder:
        return remainder(g, x, node.divisor(), node.amount, out);
    case Op::dot:
        return dot(g, x, operands[1], std::span(operands).subspan(2), out);
    case Op::carryless:
        return carryless(g, x, operands[1], operands[2], node.amount, out);
    case Op::sliding:
        return lower_sliding(g, node.form(), operands, out);
    case Op::network:
        return copy_network(g, node.network(), x, out);
    default:
        throw std::logic_error("an operation has no lowering");
    }
}

}  // namespace gfsim::circuit
