#pragma once

#include <cstdint>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// The most inputs that a cell drives by itself; a net with more gets a tree of buffers.
constexpr std::uint32_t max_unbuffered_fan_out = 10;

/// What each net drives, which decides how synthesis builds its driver. Logic that stays inside a
/// block is looked at once for all its instances; only what crosses their boundaries is laid flat.
struct Loading {
    /// The circuit must outlive this.
    explicit Loading(const LoweredCircuit& lowered);

    /// The inputs, in the whole design, that are driven through buffers.
    std::int64_t buffered_inputs() const;

    struct Local {
        /// By net: the inputs that it drives, in the instance in which they are fewest.
        std::vector<std::uint32_t> fan_out;
        /// By gate. An inner gate drives just one other, and neither is an XOR: the two can be one
        /// compound cell, or alternate in polarity without an inverter. A multiplexer that
        /// an inner gate drives counts too.
        std::vector<std::uint8_t> is_inner;
        /// By gate: it drives a buffer tree, by itself or through a chain of single loads that are
        /// not XORs.
        std::vector<std::uint8_t> is_urgent;
    };

    const LoweredCircuit& lowered;
    FlatNetlist flat;
    std::vector<Local> variants;
    /// As in Local, by the nets and gates of `flat`.
    std::vector<std::uint32_t> flat_fan_out;
    std::vector<std::uint8_t> flat_is_inner;
    std::vector<std::uint8_t> flat_is_urgent;
};

}  // namespace gfsim::circuit
