#pragma once

#include "explore/import/fitting/module_copy.hpp"

namespace gfsim::explore {

/// The support logic that gives a module gfsim's start and done. Clock 0 is that of the load.
struct Adapter {
    /// In which clocks the module is shown an operand. Each costs more than the one before.
    enum class Feed : std::uint8_t {
        direct,   ///< 0
        delayed,  ///< 1
        stored,   ///< from 1 on
        both,     ///< from 0 on
    };
    enum class End : std::uint8_t {
        direct,   ///< its `done` is ours
        level,    ///< the first clock in which that is high
        rise,     ///< the same, once it has been low
        counted,  ///< after `latency`
    };

    std::map<std::string, Feed> feeds;
    End end = End::direct;
    /// From the module's own start.
    int latency = 0;
    /// The clock in which the module is started. Its `init` comes in the clock before.
    int lead_clocks = 0;
    /// In clock 0.
    bool resets_first = false;
    std::optional<int> interval_cycles;
    ModuleCopy::Choices choices;
};

circuit::Block adapted(const Pinout& pinout, const Adapter& adapter);

/// Of a combinational module.
circuit::Block bare_logic(const Pinout& pinout, ModuleCopy::Choices choices);

/// Whichever of those two suits the module, with its protocol.
circuit::Block block_to_try(const Pinout& pinout, const Adapter& adapter);

}  // namespace gfsim::explore
