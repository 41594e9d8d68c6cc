#pragma once

#include <string>

#include "circuit/engine/word_engine.hpp"
#include "circuit/lanes/gate_engine.hpp"

namespace gfsim::circuit {

/// Runs both engines on one stream, and holds them equal on every register and output.
class Lockstep {
public:
    /// The circuit must outlive this. `flat` is normally that circuit's own.
    Lockstep(const Circuit& circuit, FlatNetlist flat, Isa isa);

    void set_reset(bool high);
    void set_input(int port, const Bits& value);
    /// One rising clock edge. Throws CircuitError, naming the signal, if the engines then differ.
    void step();
    Bits output(int port) { return words_.output(port); }
    void set_level(int port, bool high) { set_input(port, Bits(1, high ? 1 : 0)); }
    bool level(int port) { return words_.level(port); }

private:
    void require_equal(const std::string& signal, const Bits& in_words, const Bits& in_gates) const;

    const Circuit& circuit_;
    FlatNetlist flat_;
    WordEngine words_;
    GateEngine gates_;
    /// By register, the flip-flops that lowering has not dropped.
    std::vector<Bits> kept_;
    std::int64_t edges_ = 0;
};

}  // namespace gfsim::circuit
