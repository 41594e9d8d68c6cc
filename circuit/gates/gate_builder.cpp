#include "circuit/gates/gate_builder.hpp"

#include <algorithm>

namespace gfsim::circuit {

GateBuilder::GateBuilder(Net first_gate, std::size_t expected_gates) {
    gates_.reserve(expected_gates);
    depths_.reserve(first_gate + expected_gates);
    depths_.resize(first_gate);
}

void GateBuilder::begin_node(NodeId node, Role role) {
    node_ = node;
    gate_depth_ = role == Role::core ? core_gate_depth : 1;
    updating_ = false;
}

void GateBuilder::begin_updates(NodeId reg) {
    begin_node(reg, Role::support);
    updating_ = true;
}

Net GateBuilder::and_of(Net a, Net b) {
    if (a == low_net || b == high_net || a == b) return a;
    if (b == low_net || a == high_net) return b;
    return add(GateKind::and2, a, b);
}

Net GateBuilder::or_of(Net a, Net b) {
    if (a == high_net || b == low_net || a == b) return a;
    if (b == high_net || a == low_net) return b;
    return add(GateKind::or2, a, b);
}

Net GateBuilder::xor_of(Net a, Net b) {
    if (a == b) return low_net;
    if (is_constant(a)) return a == low_net ? b : not_of(b);
    if (is_constant(b)) return b == low_net ? a : not_of(a);
    return add(GateKind::xor2, a, b);
}

Net GateBuilder::not_of(Net a) {
    if (is_constant(a)) return a == low_net ? high_net : low_net;
    return add(GateKind::inverter, a);
}

Net GateBuilder::shared_not_of(Net a) {
    const auto [inverse, is_new] = inverses_.try_emplace(a);
    if (is_new) inverse->second = not_of(a);
    return inverse->second;
}

Net GateBuilder::mux(Net condition, Net if_one, Net if_zero) {
    if (condition == high_net || if_one == if_zero) return if_one;
    if (condition == low_net) return if_zero;
    if (if_zero == low_net) return and_of(condition, if_one);
    if (if_one == high_net) return or_of(condition, if_zero);
    if (if_one == low_net) return and_of(shared_not_of(condition), if_zero);
    if (if_zero == high_net) return or_of(shared_not_of(condition), if_one);
    return add(GateKind::mux2, condition, if_one, if_zero);
}

Net GateBuilder::mask(Net enable, Net a) {
    masking_ = true;
    const Net masked = and_of(enable, a);
    masking_ = false;
    return masked;
}

Net GateBuilder::copy(const Gate& gate, std::span<const Net> renamed) {
    const auto [a, b, c] = gate.inputs;
    masking_ = gate.is_mask;
    const Net net = gate.kind == GateKind::mux2       ? mux(renamed[a], renamed[b], renamed[c])
                    : gate.kind == GateKind::inverter ? not_of(renamed[a])
                                                      : join(gate.kind, renamed[a], renamed[b]);
    masking_ = false;
    return net;
}

// Huffman's method. Joined terms come out in order of depth, so two queues do for a heap.
[[gnu::flatten]] Net GateBuilder::tree(GateKind kind, std::span<const Net> terms) {
    const Net neutral = kind == GateKind::and2 ? high_net : low_net;
    if (terms.size() == 2) return join(kind, terms[0], terms[1]);
    ranked_.clear();
    for (std::uint32_t i = 0; i < terms.size(); ++i) {
        if (terms[i] != neutral) ranked_.push_back(std::uint64_t{depths_[terms[i]]} << 32 | i);
    }
    if (ranked_.empty()) return neutral;
    if (!std::ranges::is_sorted(ranked_)) std::ranges::sort(ranked_);

    joined_.clear();
    std::size_t next_term = 0;
    std::size_t next_joined = 0;
    const auto earliest = [&] {
        const bool take_term = next_term < ranked_.size() &&
                               (next_joined == joined_.size() ||
                                ranked_[next_term] >> 32 <= depths_[joined_[next_joined]]);
        return take_term ? terms[static_cast<std::uint32_t>(ranked_[next_term++])]
                         : joined_[next_joined++];
    };
    for (std::size_t left = ranked_.size(); left > 1; --left) {
        const Net first = earliest();
        const Net second = earliest();
        joined_.push_back(join(kind, first, second));
    }
    return earliest();
}

[[gnu::flatten]] Net GateBuilder::add(GateKind kind, Net a, Net b, Net c) {
    gates_.emplace_back() = Gate{{a, b, c}, node_, kind, masking_, updating_};
    const Depth latest = std::max({depths_[a], depths_[b], depths_[c]});
    depths_.push_back(latest + (masking_ ? 1 : gate_depth_));
    return static_cast<Net>(depths_.size() - 1);
}

Net GateBuilder::join(GateKind kind, Net a, Net b) {
    if (kind == GateKind::xor2) return xor_of(a, b);
    return kind == GateKind::and2 ? and_of(a, b) : or_of(a, b);
}

}  // namespace gfsim::circuit
