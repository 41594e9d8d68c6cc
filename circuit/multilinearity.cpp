#include "circuit/multilinearity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace gfsim::circuit {
namespace {

/// A set of kinds of term. The constant term is known exactly; for the others, a mark says that
/// there may be some.
using Terms = std::uint8_t;

constexpr Terms zero = 0;
constexpr Terms one = 1;
constexpr Terms in_first = 2;   ///< a bit of the first operand
constexpr Terms in_second = 4;  ///< a bit of the second
constexpr Terms in_both = 8;    ///< a product of one bit of each
/// A higher power, or a value from before the load edge or from the inputs after it.
constexpr Terms anything = 16;
constexpr int term_sets = 32;

constexpr Terms add(Terms a, Terms b) {
    return ((a | b) & ~one) | ((a ^ b) & one);
}

/// Mark i stands for the set i of operands, so the product of two terms is at the union.
constexpr Terms multiply(Terms a, Terms b) {
    if (a == zero || b == zero) return zero;
    Terms product = (a | b) & anything;
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
            if ((a >> i & b >> j & 1) != 0) product |= (i & j) != 0 ? anything : 1 << (i | j);
        }
    }
    return product;
}

constexpr auto products = [] {
    std::array<std::array<Terms, term_sets>, term_sets> table{};
    for (Terms a = 0; a < term_sets; ++a) {
        for (Terms b = 0; b < term_sets; ++b) table[a][b] = multiply(a, b);
    }
    return table;
}();

Terms evaluate(GateKind kind, Terms a, Terms b, Terms c) {
    switch (kind) {
    case GateKind::and2:
        return products[a][b];
    case GateKind::xor2:
        return add(a, b);
    case GateKind::or2:
        return add(products[add(a, one)][add(b, one)], one);
    case GateKind::inverter:
        return add(a, one);
    case GateKind::mux2:
        break;
    }
    return add(products[a][b], products[add(a, one)][c]);
}

class Unrolling {
public:
    explicit Unrolling(const FlatNetlist& flat) : flat_(flat), nets_(flat.net_count(), anything) {
        nets_[low_net] = zero;
        nets_[high_net] = one;
    }

    Terms operator[](Net net) const { return nets_[net]; }
    void set_reset(Terms value) { nets_[reset_net] = value; }
    void set_input(int port, Terms value) {
        std::fill(nets_.begin() + flat_.inputs[port], nets_.begin() + flat_.inputs[port + 1],
                  value);
    }

    void settle() {
        Net net = flat_.first_gate;
        for (const Gate& gate : flat_.gates) {
            const auto [a, b, c] = gate.inputs;
            nets_[net++] = evaluate(gate.kind, nets_[a], nets_[b], nets_[c]);
        }
    }

    /// The logic must have settled.
    void clock() {
        next_.clear();
        for (const Net net : flat_.flip_flop_inputs) {
            next_.push_back(net == unused_net ? anything : nets_[net]);
        }
        std::ranges::copy(next_, nets_.begin() + flat_.first_flip_flop);
    }

private:
    const FlatNetlist& flat_;
    std::vector<Terms> nets_;
    std::vector<Terms> next_;
};

/// Resets and loads the circuit, and returns the one kind of term that its outputs may have.
Terms load(const Block& top, Unrolling& unrolling) {
    const int start = top.input_index("start");
    unrolling.set_reset(one);
    unrolling.set_input(start, zero);
    unrolling.settle();
    unrolling.clock();

    unrolling.set_reset(zero);
    Terms operand = in_first;
    for (int port = 0; port < top.inputs.size(); ++port) {
        unrolling.set_input(port, port == start ? one : std::exchange(operand, in_second));
    }
    unrolling.settle();
    unrolling.clock();
    for (int port = 0; port < top.inputs.size(); ++port) {
        unrolling.set_input(port, port == start ? zero : anything);
    }
    return top.inputs.size() == 2 ? in_first : in_both;
}

}  // namespace

Multilinearity show_multilinear(const Block& top, const FlatNetlist& flat,
                                std::int64_t max_latency_cycles) {
    if (top.inputs.size() != 2 && top.inputs.size() != 3) {
        return {"the block does not have one or two operands"};
    }
    Unrolling unrolling(flat);
    const Terms allowed = load(top, unrolling);
    const int done_port = top.output_index("done");
    const Net done = flat.outputs[done_port].front();
    std::int64_t edges = 0;
    for (unrolling.settle(); unrolling[done] == zero; unrolling.settle()) {
        if (edges++ == max_latency_cycles) return {"done never rises"};
        unrolling.clock();
    }
    if (unrolling[done] != one) {
        return {
            fmt::format("after edge {}, done may depend on the operands or on stale state", edges)};
    }
    for (int port = 0; port < top.outputs.size(); ++port) {
        for (int bit = 0; port != done_port && bit < flat.outputs[port].size(); ++bit) {
            if ((unrolling[flat.outputs[port][bit]] & ~allowed) == 0) continue;
            return {fmt::format("{}[{}] may not be {} in the operands", top.outputs[port].name, bit,
                                allowed == in_both ? "bilinear" : "linear"),
                    edges};
        }
    }
    return {"", edges};
}

}  // namespace gfsim::circuit
