#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"
#include "circuit/verify/terms.hpp"

namespace gfsim::circuit::terms {

/// An engine for Driver whose nets hold the values of an algebra. They begin as unknown.
template <typename Algebra>
class Unrolling {
public:
    using Value = typename Algebra::Value;
    using State = std::vector<Value>;

    Unrolling(const FlatNetlist& flat, Algebra& algebra)
        : flat_(flat), algebra_(algebra), nets_(flat.net_count()) {
        forget(reset_net, flat.first_gate);
        nets_[high_net] = algebra.constant(true);
    }

    Terms output(int port, int bit) {
        settle();
        return algebra_.terms_of(nets_[flat_.outputs[port][bit]]);
    }
    Terms level(int port) { return output(port, 0); }

    void set_reset(bool high) { set(reset_net, algebra_.constant(high)); }
    void set_level(int port, bool high) { set(flat_.inputs[port], algebra_.constant(high)); }
    void set_level(int port, Terms /*anything*/) { forget_input(port); }
    void set_operand(int port, int operand) {
        for (Net net = flat_.inputs[port]; net < flat_.inputs[port + 1]; ++net)
            set(net, algebra_.operand_bit(operand, static_cast<int>(net - flat_.inputs[port])));
    }
    void forget_input(int port) { forget(flat_.inputs[port], flat_.inputs[port + 1]); }
    void forget_state() { forget(flat_.first_flip_flop, flat_.first_gate); }

    State state() const {
        return {nets_.begin() + flat_.first_flip_flop, nets_.begin() + flat_.first_gate};
    }
    void set_state(const State& state) {
        std::ranges::copy(state, nets_.begin() + flat_.first_flip_flop);
        is_settled_ = false;
    }

    void step() {
        settle();
        next_.clear();
        for (const Net net : flat_.flip_flop_inputs)
            next_.push_back(nets_[net == unused_net ? low_net : net]);
        set_state(next_);
    }

private:
    void set(Net net, const Value& value) {
        nets_[net] = value;
        is_settled_ = false;
    }

    void forget(Net first, Net end) {
        for (Net net = first; net < end; ++net) set(net, algebra_.unknown());
    }

    void settle() {
        if (std::exchange(is_settled_, true)) return;
        Net net = flat_.first_gate;
        for (const Gate& gate : flat_.gates) {
            const auto [a, b, c] = gate.inputs;
            nets_[net++] = algebra_.gate(gate.kind, nets_[a], nets_[b], nets_[c]);
        }
    }

    bool is_settled_ = false;
    const FlatNetlist& flat_;
    Algebra& algebra_;
    std::vector<Value> nets_;
    State next_;
};

}  // namespace gfsim::circuit::terms
