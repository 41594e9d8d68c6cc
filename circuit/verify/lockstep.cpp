#include "circuit/verify/lockstep.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"

namespace gfsim::circuit {
namespace {

/// So that a short run checks the translated code, and the change to it.
constexpr int edges_before_translation = 1;

}  // namespace

Lockstep::Lockstep(const Circuit& circuit, FlatNetlist flat, Isa isa)
    : circuit_(circuit),
      flat_(std::move(flat)),
      words_(circuit, isa, edges_before_translation),
      gates_(flat_, GateEngine::Keep::ports_and_registers, isa) {
    auto input = flat_.flip_flop_inputs.begin();
    for (const Circuit::Register& reg : circuit.registers()) {
        Bits& kept = kept_.emplace_back(reg.width);
        for (int bit = 0; bit < reg.width; ++bit) kept.set(bit, *input++ != unused_net);
    }
}

void Lockstep::set_reset(bool high) {
    words_.set_reset(high);
    gates_.set_reset(high);
}

void Lockstep::set_input(int port, const Bits& value) {
    words_.set_input(port, value);
    gates_.set_input(port, value);
}

void Lockstep::step() {
    words_.step();
    gates_.step();
    const int lane = static_cast<int>(++edges_ % gates_.lanes());
    for (int i = 0; i < kept_.size(); ++i) {
        require_equal(circuit_.registers()[i].path, words_.register_value(i) & kept_[i],
                      gates_.register_value(i, lane));
    }
    for (int i = 0; i < circuit_.top().outputs.size(); ++i) {
        require_equal(circuit_.top().outputs[i].name, words_.output(i), gates_.output(i, lane));
    }
}

void Lockstep::require_equal(const std::string& signal, const Bits& in_words,
                             const Bits& in_gates) const {
    if (in_words == in_gates) return;
    throw CircuitError(fmt::format(
        "block '{}': after edge {}, '{}' is {} in the word-level engine but {} in the gates",
        circuit_.top().name, edges_, signal, in_words.to_hex(), in_gates.to_hex()));
}

}  // namespace gfsim::circuit
