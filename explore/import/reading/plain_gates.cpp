#include "explore/import/reading/plain_gates.hpp"

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include "explore/import/module.hpp"

namespace gfsim::explore {
namespace {

using circuit::GateKind;
using circuit::Net;

constexpr Literal always_low{circuit::low_net};
constexpr Literal always_high{circuit::low_net, true};

Literal with_one_constant(Literal literal) {
    return literal.net == circuit::high_net ? Literal{circuit::low_net, !literal.is_inverted}
                                            : literal;
}

/// Two undefined bits need not be equal.
bool share_a_net(Literal a, Literal b) {
    return a.net == b.net && a.net != undefined_net;
}

}  // namespace

Literal PlainGates::add(GateKind kind, Literal a, Literal b, Literal c) {
    a = with_one_constant(a);
    b = with_one_constant(b);
    if (kind == GateKind::inverter) return ~a;
    if (kind == GateKind::xor2) return sum(a, b);
    return kind == GateKind::mux2 ? choice(a, b, with_one_constant(c)) : both(kind, a, b);
}

Net PlainGates::net_of(Literal literal) {
    if (!literal.is_inverted || literal.net == undefined_net) return literal.net;
    if (circuit::is_constant(literal.net)) return literal.net ^ 1;
    const auto [inverse, is_new] = inverses_.try_emplace(literal.net, network_.net_count());
    if (is_new) network_.gates.push_back(circuit::Gate{{literal.net, 0, 0}, 0, GateKind::inverter});
    return inverse->second;
}

Literal PlainGates::both(GateKind kind, Literal a, Literal b) {
    const Literal neutral = kind == GateKind::and2 ? always_high : always_low;
    if (a == neutral || b == neutral) return a == neutral ? b : a;
    if (a == ~neutral || b == ~neutral) return ~neutral;
    if (share_a_net(a, b)) return a == b ? a : ~neutral;
    if (const std::optional<Literal> found = as_sum({kind, {a, b, always_low}})) return *found;
    if (!a.is_inverted || !b.is_inverted) return append(kind, a, b, always_low);
    return ~append(kind == GateKind::and2 ? GateKind::or2 : GateKind::and2, ~a, ~b, always_low);
}

Literal PlainGates::sum(Literal a, Literal b) {
    const bool inverts = a.is_inverted != b.is_inverted;
    if (share_a_net(a, b)) return {circuit::low_net, inverts};
    if (a.net == circuit::low_net || b.net == circuit::low_net) return {a.net | b.net, inverts};
    return {append(GateKind::xor2, {a.net}, {b.net}, always_low).net, inverts};
}

Literal PlainGates::choice(Literal condition, Literal if_one, Literal if_zero) {
    if (condition.is_inverted) return choice(~condition, if_zero, if_one);
    if (condition == always_low || if_one == if_zero) return if_zero;
    if (if_zero == always_low) return both(GateKind::and2, condition, if_one);
    if (if_one == always_high) return both(GateKind::or2, condition, if_zero);
    if (if_one == always_low) return both(GateKind::and2, ~condition, if_zero);
    if (if_zero == always_high) return both(GateKind::or2, ~condition, if_one);
    if (share_a_net(if_one, if_zero)) return sum(condition, if_zero);
    if (if_one.is_inverted && if_zero.is_inverted) return ~choice(condition, ~if_one, ~if_zero);
    if (const auto found = as_sum({GateKind::mux2, {condition, if_one, if_zero}})) return *found;
    return append(GateKind::mux2, condition, if_one, if_zero);
}

Literal PlainGates::append(GateKind kind, Literal a, Literal b, Literal c) {
    const circuit::Gate gate{{net_of(a), net_of(b), net_of(c)}, 0, kind};
    network_.gates.push_back(gate);
    return {static_cast<Net>(network_.net_count() - 1)};
}

// It goes back from the gate, the latest net first, and looks at each cut of two nets.
std::optional<Literal> PlainGates::as_sum(const Pending& gate) {
    constexpr int max_gates_behind = 7;
    boost::container::small_flat_set<Net, 8> cut;
    for (const Literal input : gate.inputs) cut.insert(input.net);
    for (int step = 0; step < max_gates_behind; ++step) {
        const Net latest = *cut.rbegin();
        if (latest < network_.first_gate()) break;
        cut.erase(latest);
        cut.insert(driver(latest).inputs.begin(), driver(latest).inputs.end());
        cut.erase(circuit::low_net);
        if (cut.size() != 2 || cut.contains(undefined_net)) continue;

        const Net first = *cut.begin();
        const Net second = *cut.rbegin();
        const auto table = [&](Literal literal) {
            const std::uint64_t plain = truth_table(literal.net, first, second);
            return literal.is_inverted ? ~plain : plain;
        };
        const auto [a, b, c] = gate.inputs;
        const std::uint64_t difference =
            output_of(gate.kind, table(a), table(b), table(c)) ^ table({first}) ^ table({second});
        if (difference == 0 || ~difference == 0) {
            const auto bare = [&](Net net) {
                const bool inverts =
                    net >= network_.first_gate() && driver(net).kind == GateKind::inverter;
                return inverts ? Literal{driver(net).inputs[0], true} : Literal{net};
            };
            return sum(difference == 0 ? bare(first) : ~bare(first), bare(second));
        }
    }
    return std::nullopt;
}

std::uint64_t PlainGates::truth_table(Net net, Net first, Net second) const {
    if (net == first || net == second)
        return net == first ? 0xaaaaaaaaaaaaaaaa : 0xcccccccccccccccc;
    if (net == circuit::low_net) return 0;
    const auto [a, b, c] = driver(net).inputs;
    return output_of(driver(net).kind, truth_table(a, first, second), truth_table(b, first, second),
                     truth_table(c, first, second));
}

const circuit::Gate& PlainGates::driver(Net net) const {
    return network_.gates[net - network_.first_gate()];
}

}  // namespace gfsim::explore
