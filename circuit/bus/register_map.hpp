// The registers through which a host runs a block. The SystemC accelerator, the circuit on a bus
// and the C header all follow this one map.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit::registers {

// Offsets from the base address. All registers are little-endian.

constexpr std::uint64_t control = 0x00;
constexpr std::uint64_t start_bit = 1;
constexpr std::uint64_t acknowledge_bit = 2;

constexpr std::uint64_t status = 0x08;
constexpr std::uint64_t busy_bit = 1;
constexpr std::uint64_t done_bit = 2;
constexpr std::uint64_t timed_out_bit = 4;

/// Of the last operation, in clocks.
constexpr std::uint64_t latency = 0x10;

/// Only the SystemC model of a circuit that overlaps its operations has these. An access to a queue
/// moves the values of one or more whole operations: those of each in the order of the ports,
/// padded to whole bytes.
constexpr std::uint64_t operand_queue = 0x800;
constexpr std::uint64_t result_queue = 0x808;
/// The low half counts the results that wait, and the high half the operations that there is room
/// for.
constexpr std::uint64_t queue_status = 0x810;

/// Each operand and each result has a page, in the alphabetical order of the ports.
constexpr std::uint64_t page_bytes = 0x1000;
constexpr std::uint64_t operand(int index) {
    return 0x1000 + page_bytes * index;
}
constexpr std::uint64_t result(int index) {
    return 0x80000 + page_bytes * index;
}

/// The addresses that one accelerator takes up.
constexpr int address_bits = 20;
constexpr std::uint64_t span_bytes = std::uint64_t{1} << address_bits;

enum class Kind { none, control, status, latency, operand, result, queue_status };

/// No write is taken while an operation runs.
constexpr bool is_writable(Kind kind) {
    return kind == Kind::control || kind == Kind::operand;
}
constexpr bool is_readable_while_busy(Kind kind) {
    return kind != Kind::latency && kind != Kind::result;
}

struct Entry {
    Kind kind;
    /// For an operand or a result, that of its port.
    std::string name;
    std::uint64_t offset;
    int bits = 64;
    /// It reads as zero.
    bool is_secret = false;

    /// Whole words of 64 bits.
    int bytes() const { return 8 * words_for(bits); }
    /// "status" or "operand_k": no two have the same, whatever the ports are named.
    std::string label() const;
};

struct Map {
    /// Throws CircuitError if the block's ports do not fit.
    Map(const Block& block, const std::vector<std::string>& secret_operands);

    /// By ascending offset.
    std::vector<Entry> entries() const;

    std::vector<Entry> operands;
    std::vector<Entry> results;
};

}  // namespace gfsim::circuit::registers
