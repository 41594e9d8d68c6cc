#pragma once

#include <cstdint>
#include <vector>

#include "arch/processor/modulo_scheduler.hpp"

namespace gfsim::arch {

/// The wires of a chained datapath, and the clocks in which each is used.
struct Wiring {
    /// A word in the datapath. Two operations that are given the same signals share their logic.
    struct Signal {
        enum class Kind : std::uint8_t { source, stored, product, power, sum, square, choice };
        Kind kind;
        /// The node of a source, the register, the multiplier, or the squarings.
        int number;
        /// Earlier signals, or -1.
        int first = -1;
        int second = -1;

        friend bool operator==(const Signal&, const Signal&) = default;
    };
    struct Transfer {
        enum class To : std::uint8_t { stored, multiplier_a, multiplier_b, power, test, result };
        int clock;
        To to;
        /// The register, the multiplier, or the node of a test or a result.
        int number;
        int signal;
    };

    /// Some may be unused.
    std::vector<Signal> signals;
    std::vector<Transfer> transfers;
};

/// Gives each waiting value a register. It searches among the registers, the multipliers, the order
/// of operands and the clocks of chained nodes for the least hardware, and leaves what it chose in
/// the schedule. It deepens no chain, and leaves no multiplier without work.
Wiring bind_chained(const Dataflow& flow, const ChainedMachine& machine, LoopSchedule& schedule);

}  // namespace gfsim::arch
