#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gfsim::circuit {

struct BusInterface;

/// How to talk to a block. A reset abandons every operation in flight.
///
///     form                 load    end      interval_cycles   stream
///     start and done       start   done
///     overlapped           start   done     set
///     fixed latency        start
///     bare logic                            1
///     stream               tvalid  tvalid                     set
///     on a bus                     irq
struct Protocol {
    /// If set, the ports are those of this bus, and operations go through its registers.
    std::shared_ptr<const BusInterface> bus;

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
    /// If set, an input that is no operand: it may be anything in every clock.
    std::string noise;

    /// An AXI4-Stream port, which carries one input or output of the operation. Byte 0 of a value
    /// is in the lowest bits of tdata.
    struct Channel {
        std::string value;
        std::string prefix;

        std::string data() const { return prefix + "_tdata"; }
        std::string valid() const { return prefix + "_tvalid"; }
        std::string ready() const { return prefix + "_tready"; }
        std::string last() const { return prefix + "_tlast"; }
    };
    /// A message is one or more blocks, of which tlast marks the last, and has one result. A key is
    /// taken between messages, before a block that is offered with it, and stays until the next key
    /// or a reset. No output follows an input within a clock. `load` and `end` are the tvalid of
    /// the message and of the result.
    struct Stream {
        Channel key;
        Channel message;
        Channel result;
    };
    std::optional<Stream> stream;

    bool is_bare() const { return load.empty() && end.empty(); }
    /// From the load of an operation with this latency to the earliest next.
    std::int64_t edges_to_next_load(std::int64_t latency) const {
        return interval_cycles ? *interval_cycles : latency + 1;
    }
};

}  // namespace gfsim::circuit
