#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// What unrolling one operation shows without trying any operand.
struct Multilinearity {
    /// Why it could not be shown; empty if it was.
    std::string obstacle;
    /// Negative if `done` does not rise at a fixed edge.
    std::int64_t latency_cycles = -1;
};

/// Shows that `done` rises at the same edge for all operands, and that every other output is then
/// linear in each of the block's one or two operands. That holds whatever the registers held
/// before the reset, whatever the inputs do after the load edge, and whatever other operations are
/// in flight.
///
/// Each net is followed through the clocks as the kinds of term that its polynomial in the
/// operands' bits may have. The method is sound, and blind to terms that cancel.
Multilinearity show_multilinear(const Block& top, const FlatNetlist& flat,
                                std::int64_t max_latency_cycles);

}  // namespace gfsim::circuit
