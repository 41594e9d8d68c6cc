#include "circuit/engine/scheduler.hpp"

#include <array>
#include <deque>
#include <map>
#include <stdexcept>
#include <unordered_set>

#include "circuit/ordering.hpp"

namespace gfsim::circuit::engine {
namespace {

/// Deeper choices evaluate both sides, which bounds the recursion.
constexpr int max_region_depth = 200;

/// A cone is watched if it has few sources, and so many tasks that watching costs little beside
/// them.
constexpr std::size_t max_watched_sources = 4;
constexpr int min_tasks_per_watched_limb = 4;

using Sides = std::array<int, 2>;  ///< the regions where a test holds, and where it does not

/// The logic behind a goal, which runs only if one of its sources has changed.
struct Cone {
    std::vector<Signal> sources;
    int region;
};

/// Code that runs under one condition: its tasks, its cones, its goals, and then its branches.
struct Region {
    int parent;
    int depth;
    /// Last first.
    std::vector<Signal> tasks;
    std::vector<Cone> watched;
    std::vector<Goal> goals;
    /// Goals that choose by the same test share the branch, and the logic behind it.
    std::map<Test, Sides> branches;
};

struct Placement {
    Task task;
    /// What must be computed first: the task's inputs and the signal that it tests.
    std::vector<Signal> needs;
    int uses = 0;
    int region = -1;
    Sides sides{-1, -1};
    Limb* out = nullptr;
};

std::vector<Signal> signals_of(const std::vector<Goal>& goals) {
    std::vector<Signal> signals;
    signals.reserve(goals.size());
    for (const Goal& goal : goals) signals.push_back(goal.signal);
    return signals;
}

class Scheduler {
public:
    Scheduler(const Circuit& circuit, const std::vector<Goal>& goals,
              std::vector<const Limb*> values, Arena& arena, Plans& plans)
        : circuit_(circuit),
          arena_(arena),
          plans_(plans),
          fusion_(circuit, signals_of(goals)),
          values_(std::move(values)),
          index_(circuit.signal_count(), -1) {
        const std::vector<Signal> order = find_tasks(goals);
        for (const Goal& goal : goals) place_goal(goal, 0);
        for (auto signal = order.rbegin(); signal != order.rend(); ++signal) place_task(*signal);
    }

    Schedule finish() {
        emit(0, no_step);
        return {std::move(steps_), std::move(values_), std::move(narrow_temporaries_)};
    }

private:
    int limbs(Signal signal) const { return words_for(circuit_.node(signal).width); }

    Placement& placement(Signal signal) {
        if (index_[signal] < 0) {
            index_[signal] = static_cast<int>(placements_.size());
            Placement& added = placements_.emplace_back(fusion_.task(signal));
            added.needs = added.task.inputs;
            added.needs.push_back(added.task.test.signal);
            std::erase(added.needs, no_signal);
        }
        return placements_[index_[signal]];
    }

    std::vector<Signal> find_tasks(const std::vector<Goal>& goals) {
        std::vector<Signal> roots;
        roots.reserve(goals.size());
        for (const Goal& goal : goals) {
            roots.push_back(goal.is_tally ? fusion_.condition(goal.signal).test.signal
                                          : goal.signal);
        }
        std::vector<Signal> order = dependency_order(
            circuit_.signal_count(), roots,
            [&](Signal signal) -> const auto& { return placement(signal).needs; },
            [](const auto&) { throw std::logic_error("a checked circuit has a loop"); });
        for (const Signal root : roots) ++placement(root).uses;
        for (const Signal signal : order) {
            for (const Signal need : placement(signal).needs) ++placement(need).uses;
        }
        return order;
    }

    Sides add_sides(int parent) {
        const int first = static_cast<int>(regions_.size());
        regions_.insert(regions_.end(), 2, {parent, regions_[parent].depth + 1});
        return {first, first + 1};
    }

    /// A signal is computed in the innermost region that holds all of its uses. If it has only
    /// one, and that copies it, it is computed straight into the copy.
    void use(Signal signal, int region, Limb* copy = nullptr) {
        if (signal == no_signal) return;
        Placement& used = placement(signal);
        if (used.uses == 1) used.out = copy;
        for (int other = used.region; other >= 0 && other != region;) {
            int& deeper = regions_[other].depth > regions_[region].depth ? other : region;
            deeper = regions_[deeper].parent;
        }
        used.region = region;
    }

    /// The result gets a place of its own, where it stays while the cone is skipped.
    bool watch(Signal signal, int region) {
        if (signal == no_signal || region != 0 || placement(signal).uses > 1) return false;
        std::vector<Signal> sources;
        std::unordered_set<Signal> seen{signal};
        int source_limbs = 0;
        for (std::vector<Signal> pending{signal}; !pending.empty();) {
            const Signal next = pending.back();
            pending.pop_back();
            if (values_[next] != nullptr) {
                if (sources.size() == max_watched_sources) return false;
                sources.push_back(next);
                source_limbs += limbs(next);
            }
            for (const Signal need : placement(next).needs) {
                if (seen.insert(need).second) pending.push_back(need);
            }
        }
        if (std::ssize(seen) < min_tasks_per_watched_limb * (source_limbs + 4)) return false;
        const int cone = add_sides(region)[0];
        regions_[region].watched.push_back({std::move(sources), cone});
        use(signal, cone, arena_.limbs(limbs(signal)));
        return true;
    }

    /// A squarer, for one, often has the same operand for many clocks.
    bool is_watched(Signal signal) {
        return circuit_.node(signal).op == Op::linear &&
               placement(signal).task.kind == Task::Kind::plain;
    }

    void place_goal(const Goal& goal, int region) {
        if (goal.is_tally) {
            use(fusion_.condition(goal.signal).test.signal, region);
            return regions_[region].goals.push_back(goal);
        }
        if (goal.signal != no_signal && goal.signal == goal.present) return;
        if (goal.signal == no_signal || placement(goal.signal).task.kind != Task::Kind::choice ||
            placement(goal.signal).uses > 1 || regions_[region].depth == max_region_depth) {
            if (!watch(goal.signal, region)) use(goal.signal, region, goal.destination);
            return regions_[region].goals.push_back(goal);
        }
        const Task& choice = placement(goal.signal).task;
        use(choice.test.signal, region);
        if (!regions_[region].branches.contains(choice.test)) {
            const Sides added = add_sides(region);
            regions_[region].branches[choice.test] = added;
        }
        for (const int side : {0, 1}) {
            place_goal({choice.inputs[side], goal.destination, goal.limbs, goal.present},
                       regions_[region].branches[choice.test][side]);
        }
    }

    void place_task(Signal signal) {
        Placement& placed = placement(signal);
        if (circuit_.node(signal).op == Op::constant) {
            values_[signal] = plans_.contents(circuit_.node(signal));
        }
        if (placed.task.kind == Task::Kind::stored || placed.region < 0) return;
        if (is_watched(signal)) placed.out = arena_.limbs(limbs(signal));
        if (placed.out == nullptr) {
            placed.out = arena_.limbs(limbs(signal));
            if (limbs(signal) == 1) narrow_temporaries_.push_back(placed.out);
        }
        values_[signal] = placed.out;
        regions_[placed.region].tasks.push_back(signal);
        if (placed.task.kind != Task::Kind::choice ||
            regions_[placed.region].depth == max_region_depth) {
            for (const Signal need : placed.needs) use(need, placed.region);
            return;
        }
        placed.sides = add_sides(placed.region);
        use(placed.task.test.signal, placed.region);
        for (const int side : {0, 1}) use(placed.task.inputs[side], placed.sides[side], placed.out);
    }

    // Steps are written from the program's end, so each of these is given the step that follows,
    // and returns its own first one.

    int add(Step step, int next) {
        step.next = next;
        steps_.push_back(std::move(step));
        return static_cast<int>(steps_.size()) - 1;
    }

    int emit(int region, int next) {
        for (const auto& [test, sides] : regions_[region].branches) {
            const int otherwise = emit(sides[1], next);
            next = emit_branch(test, emit(sides[0], next), otherwise);
        }
        for (const Goal& goal : regions_[region].goals) {
            next = goal.is_tally ? emit_tally(goal, next)
                                 : emit_copy(goal.signal, goal.destination, goal.limbs, next);
        }
        for (const Cone& cone : regions_[region].watched) {
            next = emit_watch(cone.sources, emit(cone.region, next), next);
        }
        for (const Signal signal : regions_[region].tasks) next = emit_task(signal, next);
        return next;
    }

    int emit_branch(const Test& test, int if_holds, int otherwise) {
        if (if_holds == otherwise) return otherwise;
        return add({.kind = Step::Kind::branch, .task = {.test = test}, .otherwise = otherwise},
                   if_holds);
    }

    int emit_tally(const Goal& goal, int next) {
        const auto [test, high_if] = fusion_.condition(goal.signal);
        return add({Step::Kind::tally, no_signal, {.test = test}, goal.destination, 1, high_if},
                   next);
    }

    int emit_copy(Signal from, Limb* out, int limbs, int next) {
        if (from != no_signal && values_[from] == out) return next;
        return add({Step::Kind::copy, from, {}, out, limbs}, next);
    }

    int emit_watch(const std::vector<Signal>& sources, int if_changed, int next) {
        if (if_changed == next) return next;
        int record_limbs = 1;
        for (const Signal source : sources) record_limbs += limbs(source);
        return add({.kind = Step::Kind::watch,
                    .task = {.inputs = sources},
                    .out = arena_.limbs(record_limbs),
                    .otherwise = next},
                   if_changed);
    }

    int emit_task(Signal signal, int next) {
        Placement& placed = placement(signal);
        if (placed.sides[0] < 0 ||
            (regions_[placed.sides[0]].tasks.empty() && regions_[placed.sides[1]].tasks.empty())) {
            const bool watched = is_watched(signal);
            const int computed = add(
                {Step::Kind::compute, signal, std::move(placed.task), placed.out, limbs(signal)},
                next);
            return watched ? emit_watch(placed.needs, computed, next) : computed;
        }
        const auto emit_side = [&](int side) {
            return emit(placed.sides[side],
                        emit_copy(placed.task.inputs[side], placed.out, limbs(signal), next));
        };
        const int otherwise = emit_side(1);
        return emit_branch(placed.task.test, emit_side(0), otherwise);
    }

    const Circuit& circuit_;
    Arena& arena_;
    Plans& plans_;
    Fusion fusion_;
    std::vector<const Limb*> values_;
    std::vector<Step> steps_;
    std::vector<const Limb*> narrow_temporaries_;
    std::vector<int> index_;
    std::deque<Placement> placements_;
    std::vector<Region> regions_{{-1, 0}};
};

}  // namespace

Schedule schedule(const Circuit& circuit, const std::vector<Goal>& goals,
                  std::vector<const Limb*> values, Arena& arena, Plans& plans) {
    return Scheduler(circuit, goals, std::move(values), arena, plans).finish();
}

}  // namespace gfsim::circuit::engine
