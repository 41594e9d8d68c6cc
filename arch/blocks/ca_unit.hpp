#pragma once

#include "arch/parameter.hpp"
#include "circuit/block.hpp"

namespace gfsim::arch {

/// The parameter "lanes": 6 or 3.
Parameter ca_lanes();

/// o = C·(w + zs + et) over {1, s, t, st}, for the parameters m, poly, d and lanes. The caller
/// holds C and the bit e. The latency is ⌈m/d⌉ with six lanes, and twice that with three.
circuit::Block ca_unit(const Params& params);

}  // namespace gfsim::arch
