#pragma once

#include <map>

#include "circuit/operations.hpp"

namespace gfsim::arch {

/// The controller of a block that takes a fixed number of clocks. Clock 0 is the edge that sees
/// `start`; a signal is "in clock t" when it is what edge t samples. All of it is support logic.
class Timer {
public:
    /// Adds the output `done`, which is high after clock `latency` >= 1.
    Timer(circuit::Builder& builder, int latency);

    /// t - 1 in clock t, for t from 1 to the latency.
    circuit::Word count() const { return count_; }
    /// High in clocks 1 to the latency.
    circuit::Word busy() const { return busy_; }
    /// High in the given clock, and low in the others from 1 to the latency.
    circuit::Word at(int clock);
    /// From a flip-flop: high in clocks 1 to `clock` - 1, and then low up to the latency.
    circuit::Word before(int clock);
    /// High in the given clock, which may be 0, and low from the next up to the latency.
    circuit::Word until(int clock) { return clock == 0 ? c_.start() : before(clock + 1); }

private:
    circuit::Builder& c_;
    int latency_;
    circuit::Word count_;
    circuit::Word busy_;
    std::map<int, circuit::Word> at_;
    std::map<int, circuit::Word> before_;
};

}  // namespace gfsim::arch
