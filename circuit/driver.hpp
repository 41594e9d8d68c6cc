// The one place that acts on a Protocol.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <map>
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
        bool is_held = false;
    };

    /// Throws CircuitError if the block lacks a port of its protocol.
    explicit Ports(const Block& block);

    static constexpr int none = -1;
    int load;
    int end;
    int noise;
    /// In alphabetical order. Those of a stream have the names of its values.
    std::vector<Data> operands;
    std::vector<Data> results;

    /// What a stream has besides.
    struct Stream {
        Data key{};
        Data block{};
        int key_valid = none;
        int last = none;
        int accept = none;
        /// Outputs.
        int key_ready = none;
        int ready = none;
    } stream;
    bool is_stream() const { return stream.ready != none; }
};

/// What the partners of a stream offer it in a clock.
struct Offer {
    std::optional<Bits> key;
    std::optional<Bits> block;
    bool is_last = false;
    bool accepts_result = true;

    bool is_empty() const { return !key && !block; }
};

/// One operation of a stream, from its operands by name: the key, and then block after block.
std::deque<Offer> offers_for(const Ports& ports, const std::map<std::string, Bits>& operands);

/// Takes a block through its operations, on any engine that has
///
///     set_reset(high), set_level(input, level), step(), level(output)
///
/// A level is a bool, or whatever the engine has for many streams or for unknown values. An engine
/// may also have step_until(output, limit), to be quicker. The caller sets the operands, except
/// for a stream, whose engine also has set_input(input, bits).
template <typename Engine>
class Driver {
public:
    Driver(const Block& block, Engine& engine)
        : protocol_(block.protocol), ports_(block), engine_(engine) {}

    const Ports& ports() const { return ports_; }
    std::int64_t edges() const { return edges_; }

    /// Says whether the next edge loads an operation.
    template <typename Level>
    void offer(const Level& loads) {
        if (ports_.load != Ports::none) engine_.set_level(ports_.load, loads);
    }

    /// One rising edge. Both are low again after it, when the outputs are read.
    void edge(bool loads, bool resets = false) {
        if constexpr (knows_levels) {
            if (protocol_.interval_cycles && ending()) load_edges_.pop_front();
        }
        if (resets) engine_.set_reset(true);
        if (loads) offer(true);
        engine_.step();
        if (resets) engine_.set_reset(false);
        if (loads) offer(false);
        ++edges_;
        if (resets || (loads && !protocol_.interval_cycles)) load_edges_.clear();
        if (resets) next_load_edge_ = 0;
        if (resets || (!loads && ports_.load != Ports::none)) return;
        load_edges_.push_back(edges_);
        next_load_edge_ = edges_ + protocol_.interval_cycles.value_or(0);
    }

    void reset() {
        offer(false);
        edge(false, true);
    }
    void load() { edge(true); }

    /// Sets the inputs of a stream for the next edge.
    void present(const Offer& offered) {
        const Ports::Stream& stream = ports_.stream;
        if (offered.key) engine_.set_input(stream.key.index, *offered.key);
        if (offered.block) engine_.set_input(stream.block.index, *offered.block);
        engine_.set_level(stream.key_valid, offered.key.has_value());
        offer(offered.block.has_value());
        engine_.set_level(stream.last, offered.is_last);
        engine_.set_level(stream.accept, offered.accepts_result);
    }
    bool takes_block(const Offer& offered) {
        return offered.block && engine_.level(ports_.stream.ready);
    }
    /// One rising edge of a stream, which removes from the offer what it takes. A latency counts
    /// from the last block.
    void exchange(Offer& offered, bool resets = false) {
        present(offered);
        const bool key_is_taken = offered.key && engine_.level(ports_.stream.key_ready);
        const bool block_is_taken = takes_block(offered);
        edge(false, resets);
        engine_.set_level(ports_.stream.key_valid, false);
        offer(false);
        if (key_is_taken) offered.key.reset();
        if (block_is_taken) offered.block.reset();
        if (block_is_taken && !resets) load_edges_.assign(offered.is_last ? 1 : 0, edges_);
    }

    /// Whether overlapped operations allow a load at the next edge.
    bool may_load() const { return edges_ + 1 >= next_load_edge_; }

    /// The level of the protocol's end port, which there must be.
    auto end_level() { return engine_.level(ports_.end); }
    /// Whether results are valid in this clock.
    bool has_ended() {
        if (ports_.end != Ports::none) return static_cast<bool>(end_level());
        return !load_edges_.empty() && edges_ - load_edges_.front() == protocol_.latency_cycles;
    }
    /// The latency of the oldest operation, if it ends in this clock.
    std::optional<std::int64_t> ending() {
        if (load_edges_.empty() || !has_ended()) return std::nullopt;
        return edges_ - load_edges_.front();
    }

    /// Clocks until results are valid, and gives the number of edges; or nothing after `limit`.
    std::optional<std::int64_t> wait(std::int64_t limit) {
        const std::int64_t before = edges_;
        if constexpr (requires { engine_.step_until(ports_.end, limit); }) {
            if (ports_.end != Ports::none) edges_ = before + engine_.step_until(ports_.end, limit);
            if (ports_.end != Ports::none && edges_ - before < limit) return edges_ - before;
        }
        while (edges_ - before < limit && !has_ended()) edge(false);
        return has_ended() ? std::optional(edges_ - before) : std::nullopt;
    }

private:
    static constexpr bool knows_levels = requires(Engine engine) {
        { engine.level(0) } -> std::same_as<bool>;
    };

    const Protocol& protocol_;
    Ports ports_;
    Engine& engine_;
    std::int64_t edges_ = 0;
    /// Of the operations in flight.
    std::deque<std::int64_t> load_edges_;
    std::int64_t next_load_edge_ = 0;
};

}  // namespace gfsim::circuit
