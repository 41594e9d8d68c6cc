#include "circuit/passes/hierarchy.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::circuit {

Block clock_gated(const Block& block) {
    // A gate is as large as a few multiplexers, and its clock pin draws as much as a flip-flop's.
    constexpr int least_width = 8;
    return with_each_block_rewritten(block, [](Block result) {
        for (Block::Register& reg : result.registers) {
            reg.is_gated =
                !reg.next && !reg.updates.empty() && result.width(reg.value) >= least_width;
        }
        return result;
    });
}

}  // namespace gfsim::circuit
