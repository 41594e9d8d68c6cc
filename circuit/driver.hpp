// The one place that acts on a Protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// A block's ports, as its protocol divides them.
struct Ports {
    struct Data {
        std::string name;
        int width;
        int index;  ///< among the block's inputs or outputs
    };

    /// Throws CircuitError if the block lacks a port of its protocol, or no driver speaks that.
    explicit Ports(const Block& block);

    int load;
    int end;
    /// In alphabetical order.
    std::vector<Data> operands;
    std::vector<Data> results;
};

/// Takes a block through its operations, on any engine that has
///
///     set_reset(high), set_level(input, level), step(), level(output)
///
/// A level is a bool, or whatever the engine has for many streams or for unknown values. An engine
/// may also have step_until(output, limit), to be quicker. The caller sets the operands.
template <typename Engine>
class Driver {
public:
    Driver(const Block& block, Engine& engine) : ports_(block), engine_(engine) {}

    const Ports& ports() const { return ports_; }

    /// Says whether the next edge loads an operation.
    template <typename Level>
    void offer(const Level& loads) {
        engine_.set_level(ports_.load, loads);
    }

    /// One rising edge. Both are low again after it, when the outputs are read.
    void edge(bool loads, bool resets = false) {
        if (resets) engine_.set_reset(true);
        if (loads) offer(true);
        engine_.step();
        if (resets) engine_.set_reset(false);
        if (loads) offer(false);
    }

    void reset() {
        offer(false);
        edge(false, true);
    }
    void load() { edge(true); }

    /// Whether the results are valid in this clock.
    auto has_ended() { return engine_.level(ports_.end); }

    /// Clocks until they are, and gives the number of edges; or nothing after `limit`.
    std::optional<std::int64_t> wait(std::int64_t limit) {
        std::int64_t edges = 0;
        if constexpr (requires { engine_.step_until(ports_.end, limit); }) {
            edges = engine_.step_until(ports_.end, limit);
        } else {
            for (; edges < limit && !has_ended(); ++edges) engine_.step();
        }
        return edges < limit || has_ended() ? std::optional(edges) : std::nullopt;
    }

private:
    Ports ports_;
    Engine& engine_;
};

}  // namespace gfsim::circuit
