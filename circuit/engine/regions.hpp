#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "circuit/engine/scheduler.hpp"

// Under which condition each task of a program runs.

namespace gfsim::circuit::engine {

/// How often a signal is likely to change, judged by its sources. This steers speed alone.
enum class Pace : std::uint8_t {
    restless,  ///< a source has no way to hold its value
    steady,    ///< all sources can hold, or are single bits
    control,   ///< the same, and all are narrow
};

/// Each pace has a region with its own number. That of restless logic holds the other two, which
/// run before it, and need not run if nothing that they read has changed.
constexpr int region_of(Pace pace) {
    return static_cast<int>(pace);
}
constexpr int root_region = region_of(Pace::restless);
/// The parent of the regions in which registers are enabled, and so the place of logic that several
/// of them share, such as a bus. It runs after the root's tasks, if one of those that read it will.
constexpr int shared_region = 3;

using Sides = std::array<int, 2>;  ///< the regions where a test holds, and where it does not

/// Code that runs under one condition: its tasks, then its goals, then its branches.
struct Region {
    int parent;
    int depth;
    Pace pace;
    /// Last first.
    std::vector<Signal> tasks;
    std::vector<Goal> goals;
    /// Goals that choose by the same test share the branch, and the logic behind it.
    std::map<Test, Sides> branches;
};

struct Placement {
    Task task;
    /// What must be computed first: the task's inputs and the signal that it tests.
    std::vector<Signal> needs;
    Pace pace = Pace::control;
    int uses = 0;
    int region = -1;
    Sides sides{-1, -1};
    Limb* out = nullptr;
    /// The task is costly, and its operand may hold for many clocks, as a squarer's often does.
    bool watched = false;
};

struct Layout {
    Placement& operator[](Signal signal) { return placements[index[signal]]; }

    std::vector<Region> regions;
    /// By signal; negative if no goal needs it.
    std::vector<int> index;
    std::deque<Placement> placements;
};

/// Takes the tasks out of the layout.
std::vector<Step> write_steps(const Circuit& circuit, const Fusion& fusion, Layout& layout,
                              const std::vector<const Limb*>& values, Arena& arena);

}  // namespace gfsim::circuit::engine
