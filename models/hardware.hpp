#pragma once

#include <cstdint>
#include <optional>

#include "arch/design.hpp"
#include "circuit/circuit.hpp"

namespace gfsim::models {

/// What a design is built as.
class Hardware {
public:
    /// The design must outlive this. Throws Infeasible if it asks for a bus that cannot serve it.
    explicit Hardware(const arch::Design& design);

    /// With the ports of the design's operation. The SystemC models run this.
    const circuit::Circuit& core() const { return core_; }
    /// What is costed, synthesised and exported: the core, behind its `bus.protocol` if it has one.
    const circuit::Circuit& whole() const { return peripheral_ ? *peripheral_ : core_; }

    bool has_bus() const { return peripheral_.has_value(); }

    /// Runs an operation through the bus, and gives the clocks that this takes beyond the core's
    /// latency. Throws CircuitError if the result is wrong.
    std::int64_t measure_bus_cycles(std::uint64_t seed) const;

    /// Runs what the test bench does through the bus, and holds the two engines equal in every
    /// clock. Throws CircuitError, naming the access that went wrong.
    void check_bus(std::uint64_t seed) const;

private:
    Hardware(const arch::Design& design, const circuit::BlockPtr& core);

    const arch::Design& design_;
    circuit::Circuit core_;
    std::optional<circuit::Circuit> peripheral_;
};

}  // namespace gfsim::models
