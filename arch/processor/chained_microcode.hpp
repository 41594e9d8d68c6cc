#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "arch/processor/dataflow.hpp"
#include "arch/processor/sequencer.hpp"

namespace gfsim::arch {

/// A Loop as steps, which branch only on the condition "last_pass". They call things by these
/// names:
///
/// - A multiplier is started by the strobe of its name. Its ports are NAME_a and NAME_b, and its
///   result is the source NAME.
/// - The register "power" takes what is moved to it in every clock, and is a source.
/// - The strobe "next_pass" ends a pass. The strobe of a tested value's name says when to test it.
/// - A step of several clocks awaits "waited", and moves their number, in decimal, to "wait".
struct ChainedMicrocode {
    /// Logic on other sources, of the kind sum, square or choice.
    struct Chain {
        Dataflow::Kind kind;
        std::vector<std::string> operands;
        int squarings = 0;
    };

    Program steps;
    std::set<std::string> registers;
    /// By the name that it has as a source.
    std::map<std::string, Chain> chains;
    /// The source of each tested value at its strobe, and of each other result in the last step.
    std::map<std::string, std::string> results;
    int period_clocks = 0;
    int longest_wait_clocks = 1;
};

ChainedMicrocode compile(const Loop& loop, const ChainedMachine& machine);

}  // namespace gfsim::arch
