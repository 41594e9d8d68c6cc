#include "circuit/verify/multilinearity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "circuit/driver.hpp"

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

    Terms output(int port, int bit) {
        settle();
        return nets_[flat_.outputs[port][bit]];
    }
    Terms level(int port) { return output(port, 0); }

    void set_reset(bool high) { fill(reset_net, reset_net + 1, high ? one : zero); }
    void set_level(int port, bool high) { set_input(port, high ? one : zero); }
    void set_level(int port, Terms value) { set_input(port, value); }
    void forget() { fill(flat_.first_flip_flop, flat_.first_gate, anything); }
    void set_input(int port, Terms value) {
        fill(flat_.inputs[port], flat_.inputs[port + 1], value);
    }

    void step() {
        settle();
        next_.clear();
        for (const Net net : flat_.flip_flop_inputs) {
            next_.push_back(net == unused_net ? anything : nets_[net]);
        }
        std::ranges::copy(next_, nets_.begin() + flat_.first_flip_flop);
        is_settled_ = false;
    }

private:
    void fill(Net first, Net end, Terms value) {
        std::fill(nets_.begin() + first, nets_.begin() + end, value);
        is_settled_ = false;
    }

    void settle() {
        if (std::exchange(is_settled_, true)) return;
        Net net = flat_.first_gate;
        for (const Gate& gate : flat_.gates) {
            const auto [a, b, c] = gate.inputs;
            nets_[net++] = evaluate(gate.kind, nets_[a], nets_[b], nets_[c]);
        }
    }

    bool is_settled_ = false;
    const FlatNetlist& flat_;
    std::vector<Terms> nets_;
    std::vector<Terms> next_;
};

}  // namespace

Multilinearity show_multilinear(const Block& top, const FlatNetlist& flat,
                                std::int64_t max_latency_cycles) {
    Unrolling unrolling(flat);
    Driver driver(top, unrolling);
    const std::vector<Ports::Data>& operands = driver.ports().operands;
    if (operands.empty() || operands.size() > 2)
        return {"the block does not have one or two operands"};
    const Terms allowed = operands.size() == 1 ? in_first : in_both;

    const auto set_operands = [&](bool are_ours) {
        for (const Ports::Data& operand : operands) {
            const Terms own = &operand == operands.data() ? in_first : in_second;
            unrolling.set_input(operand.index, are_ours || operand.is_held ? own : anything);
        }
    };
    const auto load = [&] {
        set_operands(true);
        driver.load();
        set_operands(false);
    };
    const auto obstacle = [&](std::int64_t edges) -> std::string {
        if (driver.ports().end != Ports::none && driver.end_level() != one) {
            return fmt::format("after edge {}, done may depend on the operands or on stale state",
                               edges);
        }
        for (const Ports::Data& result : driver.ports().results) {
            for (int bit = 0; bit < result.width; ++bit) {
                if ((unrolling.output(result.index, bit) & ~allowed) == 0) continue;
                return fmt::format("{}[{}] may not be {} in the operands", result.name, bit,
                                   allowed == in_both ? "bilinear" : "linear");
            }
        }
        return "";
    };

    driver.reset();
    load();
    const std::optional<std::int64_t> latency = driver.wait(max_latency_cycles);
    if (!latency) return {"done never rises"};
    const std::optional<int> interval = top.protocol.interval_cycles;
    if (const std::string alone = obstacle(*latency); !alone.empty() || !interval) {
        const bool ends_then = driver.ports().end == Ports::none || driver.end_level() == one;
        return {alone, ends_then ? *latency : -1};
    }

    // Again from any state, and with any loads that keep the interval. A result that then holds
    // nothing of theirs is the one that it is alone.
    unrolling.forget();
    for (int edge = 1; edge < *interval; ++edge) driver.edge(false);
    load();
    for (std::int64_t edge = 1; edge <= *latency; ++edge) {
        if (edge >= *interval) driver.offer(anything);
        driver.edge(false);
    }
    const std::string overlapped = obstacle(*latency);
    return {overlapped.empty() ? "" : "with other operations in flight, " + overlapped, *latency};
}

}  // namespace gfsim::circuit
