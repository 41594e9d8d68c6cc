#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gfsim::circuit {

/// How to talk to a block. A reset abandons every operation in flight.
///
///     form                 load    end      interval_cycles   backpressure
///     start and done       start   done
///     overlapped           start   done     set
///     fixed latency        start
///     bare logic                            1
///     stream               valid   valid    set               set
struct Protocol {
    /// The one-bit input whose edge loads an operation. Without one, the inputs always count.
    std::string load = "start";
    /// The one-bit output that is high for the one clock in which the results are valid. Without
    /// one, they are valid `latency_cycles` edges after the load.
    std::string end = "done";
    int latency_cycles = 0;
    /// The fewest edges from one load to the next, if operations overlap. They then end in order.
    /// Their latency is fixed. Otherwise a load may come in the clock of the end, and an earlier
    /// one restarts the block.
    std::optional<int> interval_cycles;
    /// The inputs that must stay until the end. The others may change after the load.
    std::vector<std::string> held;

    /// One-bit ports: the output that must be high for a load, and the input that takes a result.
    struct Backpressure {
        std::string ready;
        std::string accept;
    };
    std::optional<Backpressure> backpressure;

    bool is_bare() const { return load.empty() && end.empty(); }
    /// From the load of an operation with this latency to the earliest next.
    std::int64_t edges_to_next_load(std::int64_t latency) const {
        return interval_cycles ? *interval_cycles : latency + 1;
    }
};

}  // namespace gfsim::circuit
