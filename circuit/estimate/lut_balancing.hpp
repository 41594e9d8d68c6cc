#pragma once

#include "circuit/estimate/lut_logic.hpp"

namespace gfsim::circuit {

/// Lets a late input of a chain of multiplexers enter at its end, as synthesis does:
/// s ? x : (t ? late : y) becomes (!s & t) ? late : (s ? x : y). The new condition is shared by all
/// bits of a word. An AND or OR counts as a multiplexer with a constant input.
void balance_selections(LutLogic& logic);

}  // namespace gfsim::circuit
