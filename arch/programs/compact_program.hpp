#pragma once

#include <string>

#include "arch/processor/sequencer.hpp"

namespace gfsim::arch {

/// The x of k·P in r1, from P's in u, on the shift registers r1 to r4. It is 0 for infinity.
///
/// A step multiplies r1 by a stream or squares it, which gives the stream "result". It then moves a
/// sum of streams into each register, and awaits "moved". The first step only moves. The other
/// streams are the registers, "one", and `root`, which is b^(1/4) and may be "one". The strobes:
///
/// - "square", or "times_STREAM";
/// - "REGISTER_takes_STREAM", and "REGISTER_drops" unless it keeps its own value in the sum;
/// - "exchange": r1 and r2 change places with r3 and r4, if the scalar's next bit differs;
/// - "count": on to the next bit. "last_bit" is high after m - 1 of them, and "last_power" after
///   2m - 2;
/// - "judge": P is on the curve if what r4 takes has the trace of a. If not, all later products
///   must be 0.
Program compact_program(const std::string& root);

}  // namespace gfsim::arch
