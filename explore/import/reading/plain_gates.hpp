#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "circuit/gates/network.hpp"

namespace gfsim::explore {

/// A net or its inverse.
struct Literal {
    circuit::Net net;
    bool is_inverted = false;

    Literal operator~() const { return {net, !is_inverted}; }
    friend bool operator==(const Literal&, const Literal&) = default;
};

/// Copies gates as synthesis would see them: constants are folded, inverters cancel, and an XOR
/// that is spelt with other gates becomes one. Nothing else is changed.
class PlainGates {
public:
    explicit PlainGates(int input_bits) : network_{input_bits} {}

    /// The inputs are as in circuit::Gate.
    Literal add(circuit::GateKind kind, Literal a, Literal b, Literal c);
    /// Makes the inverter, if there must be one.
    circuit::Net net_of(Literal literal);
    circuit::Network take() { return std::move(network_); }

private:
    struct Pending {
        circuit::GateKind kind;
        std::array<Literal, 3> inputs;
    };

    Literal both(circuit::GateKind kind, Literal a, Literal b);
    Literal sum(Literal a, Literal b);
    Literal choice(Literal condition, Literal if_one, Literal if_zero);
    Literal append(circuit::GateKind kind, Literal a, Literal b, Literal c);
    std::optional<Literal> as_sum(const Pending& gate);
    std::uint64_t truth_table(circuit::Net net, circuit::Net first, circuit::Net second) const;
    const circuit::Gate& driver(circuit::Net net) const;

    circuit::Network network_;
    std::unordered_map<circuit::Net, circuit::Net> inverses_;
};

}  // namespace gfsim::explore
