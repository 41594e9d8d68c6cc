#pragma once

#include <algorithm>

#include "circuit/operations.hpp"

namespace gfsim::arch {

/// The controller of a keyed hash, as arch/designs/hashes.cpp describes it. It has the handshakes
/// of the stream, and is a clock ahead of the datapath, so that each wide fan-out starts at a
/// flip-flop.
struct HashControl {
    struct Shape {
        int ways;
        /// From the clock that starts a product to the one that has its value.
        int product_clocks;
        /// Whether one multiplier takes a product in every clock. If not, several take turns.
        bool is_pipelined;

        int multipliers() const { return is_pipelined ? 1 : std::min(ways, product_clocks); }
    };

    HashControl(circuit::Builder& c, const circuit::Protocol::Stream& stream, const Shape& shape);

    /// For the clock in which a port is read: what the input register takes is a block, or 1.
    circuit::Word takes_blocks;
    circuit::Word takes_key;

    /// A copy for each sum.
    circuit::Word shifts;
    /// Bit k: the product is added to what sum k takes.
    circuit::Word lands;
    /// The product belongs to the oldest sum.
    circuit::Word completes_oldest;
    /// The factor is the key, and not its power.
    circuit::Word folds;
    circuit::Word stores_power;
    /// A bit for each multiplier.
    circuit::Word starts;
    circuit::Word returns;
};

}  // namespace gfsim::arch
