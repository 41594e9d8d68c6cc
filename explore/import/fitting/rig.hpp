#pragma once

#include <random>

#include "circuit/driver.hpp"
#include "circuit/engine/word_engine.hpp"
#include "models/vocabulary.hpp"

namespace gfsim::explore {

/// An operation, and what a circuit made of it alone.
struct Observation {
    models::Values operands;
    models::Values results;
    std::int64_t latency = 0;

    friend bool operator==(const Observation&, const Observation&) = default;
};

/// Steps a block that may be wrong in any way. Every experiment begins with other contents in the
/// registers and a reset, and the inputs are noise after each load.
class Rig {
public:
    /// An operation, and the edges from its load to the next load, or to a reset.
    struct Load {
        const Observation* operation;
        std::int64_t edges;
        bool ends_in_reset = false;
    };

    explicit Rig(circuit::Block block);

    /// Nothing if `done` does not rise within `limit`.
    std::optional<Observation> observe(const models::Values& operands, std::int64_t limit);

    /// Whether `done` is high just when each operation ends as it does alone, `delay` later.
    bool repeats(std::span<const Load> loads, std::int64_t delay);

    /// For a look at each clock.
    void begin(const models::Values& operands);
    models::Values results();
    /// Says whether any register has changed.
    bool step();

private:
    std::int64_t edges() const { return driver_.edges(); }
    void power_up();
    void show(const models::Values& operands);
    void show_noise();

    circuit::Circuit circuit_;
    circuit::WordEngine engine_;
    circuit::Driver<circuit::WordEngine> driver_;
    std::mt19937_64 generator_;
    int power_ups_ = 0;
};

}  // namespace gfsim::explore
