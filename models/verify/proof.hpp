#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/design.hpp"
#include "circuit/gates/flat_netlist.hpp"
#include "models/vocabulary.hpp"

namespace gfsim::models {

struct Proof {
    struct Counterexample {
        Values inputs;
        Bits expected;
        Bits actual;
    };

    bool proved = false;
    /// Those that were run and found right; for a squarer, single basis elements.
    std::int64_t basis_pairs = 0;
    std::int64_t latency_cycles = 0;
    /// It was not shown multilinear, so all operands were run.
    bool is_exhaustive = false;
    /// Why it is not proved.
    std::string reason;
    /// Empty if the circuit could not be shown bilinear, and yet no wrong result was found.
    std::optional<Counterexample> counterexample;
};

/// Throws BadInput unless the design's operation is multilinear.
void require_provable(const arch::Design& design);

/// Proves a multiplier or squarer right for all operands. A map of degree one in each operand is
/// fixed by its values on zero and the basis, so the gates are shown to be one and run on those.
/// In a small field, other gates are run on all operands.
Proof prove(const arch::Design& design, const circuit::Block& top,
            const circuit::FlatNetlist& flat);

}  // namespace gfsim::models
