// What a host does on a bus, as data: a master carries it out, and a test bench prints it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "circuit/bus/interface.hpp"
#include "circuit/verilog/verilog.hpp"

namespace gfsim::circuit {

/// With what is to come of it, or what did.
struct BusStep {
    enum class Kind : std::uint8_t { write, read, await_irq, reset };

    Kind kind;
    std::uint64_t address = 0;
    /// One word of the bus; or the edges until `irq` is high.
    std::uint64_t value = 0;
    bool is_refused = false;
    /// Of a write. Those beyond the bus's width do not count.
    std::uint8_t strobes = 0xff;

    std::string to_string() const;
    friend bool operator==(const BusStep&, const BusStep&) = default;
};

/// Writes the operands and starts, waits for the interrupt, and reads the results.
/// Outputs that the case lacks are taken to be zero.
std::vector<BusStep> operation_steps(const BusInterface& bus, const TestCase& operation);

/// The operations, after a reset in the middle of one, which must clear every register. After each,
/// all registers are read, and accesses that the map forbids are tried.
std::vector<BusStep> test_steps(const BusInterface& bus, const std::vector<TestCase>& operations);

}  // namespace gfsim::circuit
