#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "circuit/gates/network.hpp"

namespace gfsim::explore {

/// Yosys takes a few kilobytes for each.
constexpr std::int64_t max_imported_gates = 2'000'000;

/// In a module's logic: an x or a z.
constexpr circuit::Net undefined_net = circuit::reset_net;

/// A user's top module as flat gates, before anything is known of what its ports mean.
struct Module {
    struct Port {
        std::string name;
        bool is_input;
        /// The lowest bit first.
        std::vector<circuit::Net> nets;
        /// As the source numbers them: 1 and 1 for [8:1], 7 and -1 for [0:7].
        int first_index = 0;
        int index_step = 1;

        int index_of(int place) const { return first_index + place * index_step; }
    };
    /// At a clock edge it takes `cleared` if `clear` is high, or else `data` if `enable` is.
    struct FlipFlop {
        std::string register_name;
        circuit::Net data;
        circuit::Net enable = circuit::high_net;
        circuit::Net clear = circuit::low_net;
        bool cleared = false;
        bool has_initial = false;
        bool initial = false;
    };

    std::string name;
    /// As a design file writes them.
    std::map<std::string, std::string> parameters;
    std::vector<Port> ports;
    /// The input that clocks the flip-flops, and those that reset them at once, with "!" in front
    /// for a falling edge or a low level. Those resets act at the clock edge here.
    std::string clock;
    std::vector<std::string> asynchronous_resets;

    /// Its inputs are those of the ports, the flip-flops, and the wires that nothing drives.
    circuit::Network logic;
    circuit::Net first_flip_flop = 0;
    std::vector<FlipFlop> flip_flops;
    /// For messages: each such wire, and the first use of undefined_net.
    std::vector<std::string> undriven;
    std::string first_undefined;

    circuit::Net first_undriven() const { return first_flip_flop + flip_flops.size(); }
};

}  // namespace gfsim::explore
