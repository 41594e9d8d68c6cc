#pragma once

#include <vector>

#include "circuit/gates/flat_netlist.hpp"
#include "circuit/lanes/program.hpp"

namespace gfsim::circuit::lanes {

/// One clock's logic. Each source net has the slot of its own number, and the flip-flops' next
/// values follow those in the same order.
struct Program {
    std::vector<Run> runs;
    std::vector<std::uint32_t> stream;
    /// By net. It lasts through the program only for sources and outputs, unless every net is kept.
    std::vector<std::uint32_t> slots;
    std::uint32_t slot_count = 0;
};

/// Unless every net is kept, an XOR tree and the ANDs that feed only it become one operation, and
/// slots are used again, so that far fewer values pass through memory.
Program compile(const FlatNetlist& flat, int slot_bytes, bool keep_every_net);

}  // namespace gfsim::circuit::lanes
