#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// Follows the gates through one clock with their delays, glitches and all. Each of 256 lanes is a
/// clock of its own.
class TimedEngine {
public:
    /// Lanes are counted in groups.
    static constexpr int group_lanes = 64;
    static constexpr int groups = 4;
    using Lanes = std::array<std::uint64_t, groups>;
    using Counts = std::array<std::uint32_t, groups>;

    /// In steps of time.
    struct Delay {
        /// From the clock's edge for an input or a flip-flop, else from the gate's inputs.
        std::uint8_t steps = 0;
        /// A shorter pulse does not get through the gate.
        std::uint8_t least_pulse = 1;
    };
    struct Toggles {
        /// The lanes that end the clock at another level than they began it.
        Counts settled{};
        Counts all{};
    };

    /// The netlist must be whole, and outlive the engine. The delays are by net.
    TimedEngine(const FlatNetlist& flat, std::vector<Delay> delays);

    /// From the nets that no gate drives, before and after an edge.
    void run(const std::vector<Lanes>& before, const std::vector<Lanes>& after);

    /// Of the last run, by net.
    const std::vector<Toggles>& toggles() const { return toggles_; }
    /// The lanes in which one of the netlist's clock gates let the edge of the last run through.
    const Lanes& enabled(const FlatNetlist::ClockGate& gate) const {
        return waveforms_[gate.enable].levels.front();
    }
    /// The evaluations of a gate so far, to which the time that was taken is proportional.
    std::int64_t evaluations() const { return evaluations_; }

private:
    /// A net's level before the step `first`, and then in each step up to its last change.
    struct Waveform {
        int first = 0;
        std::vector<Lanes> levels;
    };

    void evaluate(const Gate& gate, Net net);
    void keep(Net net, int first);

    const FlatNetlist& flat_;
    std::vector<Delay> delays_;
    /// By net, the last gate that reads it, after which its waveform is freed.
    std::vector<Net> last_readers_;
    std::vector<Waveform> waveforms_;
    std::vector<Lanes> levels_;
    std::vector<Toggles> toggles_;
    std::int64_t evaluations_ = 0;
};

}  // namespace gfsim::circuit
