#pragma once

#include <cstdint>

// The accelerator's registers, as offsets from its base address. All are little-endian.

namespace gfsim::models::registers {

constexpr std::uint64_t control = 0x00;
constexpr std::uint64_t start_bit = 1;
constexpr std::uint64_t acknowledge_bit = 2;

constexpr std::uint64_t status = 0x08;
constexpr std::uint64_t busy_bit = 1;
constexpr std::uint64_t done_bit = 2;
constexpr std::uint64_t timed_out_bit = 4;

/// Of the last operation, in clocks.
constexpr std::uint64_t latency = 0x10;

/// Only a circuit that overlaps its operations has these. An access to a queue moves the values of
/// one or more whole operations: those of each in the order of the ports, padded to whole bytes.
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
constexpr std::uint64_t span_bytes = 0x100000;

}  // namespace gfsim::models::registers
