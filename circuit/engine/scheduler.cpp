#include "circuit/engine/scheduler.hpp"

#include <algorithm>
#include <stdexcept>

#include "circuit/engine/regions.hpp"
#include "circuit/ordering.hpp"

namespace gfsim::circuit::engine {
namespace {

/// Deeper choices evaluate both sides, which bounds the recursion.
constexpr int max_region_depth = 200;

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
          values_(std::move(values)) {
        layout_.index.assign(circuit.signal_count(), -1);
        regions_ = {{-1, 0, Pace::restless},
                    {root_region, 1, Pace::steady},
                    {root_region, 1, Pace::control},
                    {root_region, 1, Pace::restless}};
        const std::vector<Signal> order = find_tasks(goals);
        find_paces(goals, order);
        for (const Goal& goal : goals) place_goal(goal, root_region, true);
        for (auto signal = order.rbegin(); signal != order.rend(); ++signal) place_task(*signal);
    }

    Schedule finish() {
        std::vector<Step> steps = write_steps(circuit_, fusion_, layout_, values_, arena_);
        return {std::move(steps), std::move(values_), std::move(narrow_temporaries_)};
    }

private:
    int limbs(Signal signal) const { return words_for(circuit_.node(signal).width); }

    Placement& placement(Signal signal) {
        if (layout_.index[signal] < 0) {
            layout_.index[signal] = static_cast<int>(layout_.placements.size());
            Placement& added = layout_.placements.emplace_back(fusion_.task(signal));
            added.needs = added.task.inputs;
            added.needs.push_back(added.task.test.signal);
            std::erase(added.needs, no_signal);
        }
        return layout_[signal];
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

    bool can_hold(const Goal& goal) {
        for (std::vector<Signal> pending{goal.signal}; !pending.empty();) {
            const Signal signal = pending.back();
            pending.pop_back();
            if (signal == no_signal) continue;
            if (signal == goal.present) return true;
            const Placement& placed = placement(signal);
            if (placed.task.kind != Task::Kind::choice || placed.uses > 1) continue;
            pending.insert(pending.end(), placed.task.inputs.begin(), placed.task.inputs.end());
        }
        return false;
    }

    void find_paces(const std::vector<Goal>& goals, const std::vector<Signal>& order) {
        std::vector<bool> holds(circuit_.signal_count());
        for (const Goal& goal : goals) {
            if (goal.present != no_signal) holds[goal.present] = can_hold(goal);
        }
        for (const Signal signal : order) {
            Placement& placed = placement(signal);
            for (const Signal need : placed.needs) {
                placed.pace = std::min(placed.pace, placement(need).pace);
            }
            if (values_[signal] == nullptr || circuit_.node(signal).width == 1) continue;
            if (limbs(signal) > 1) placed.pace = Pace::steady;
            if (!holds[signal]) placed.pace = Pace::restless;
        }
    }

    Sides add_sides(int parent) {
        const int first = static_cast<int>(regions_.size());
        regions_.insert(regions_.end(), 2,
                        {parent, regions_[parent].depth + 1, regions_[parent].pace});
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

    /// `by_default`: no test on the way to the region holds.
    void place_goal(const Goal& goal, int region, bool by_default) {
        if (goal.is_tally) {
            use(fusion_.condition(goal.signal).test.signal, region);
            return regions_[region].goals.push_back(goal);
        }
        if (goal.signal != no_signal && goal.signal == goal.present) return;
        if (goal.signal == no_signal || placement(goal.signal).task.kind != Task::Kind::choice ||
            placement(goal.signal).uses > 1 || regions_[region].depth >= max_region_depth) {
            use(goal.signal, region, goal.destination);
            return regions_[region].goals.push_back(goal);
        }
        const Task& choice = placement(goal.signal).task;
        use(choice.test.signal, by_default ? root_region : region);
        if (!regions_[region].branches.contains(choice.test)) {
            const Sides added = add_sides(region);
            regions_[region].branches[choice.test] = added;
            if (by_default) regions_[added[0]] = {shared_region, 2, Pace::restless};
        }
        for (const int side : {0, 1}) {
            place_goal({choice.inputs[side], goal.destination, goal.limbs, goal.present},
                       regions_[region].branches[choice.test][side], by_default && side == 1);
        }
    }

    void place_task(Signal signal) {
        Placement& placed = placement(signal);
        const Op op = circuit_.node(signal).op;
        if (op == Op::constant) {
            values_[signal] = plans_.contents(circuit_.node(signal));
        }
        if (placed.task.kind == Task::Kind::stored || placed.region < 0) return;
        // What may be skipped gets a place of its own, where its last value stays.
        placed.watched =
            (op == Op::linear || op == Op::network) && placed.task.kind == Task::Kind::plain;
        const bool moves = placed.region == root_region && placed.pace != Pace::restless;
        if (moves) placed.region = region_of(placed.pace);
        if (moves || placed.watched) placed.out = arena_.limbs(limbs(signal));
        if (placed.out == nullptr) {
            placed.out = arena_.limbs(limbs(signal));
            if (limbs(signal) == 1) narrow_temporaries_.push_back(placed.out);
        }
        values_[signal] = placed.out;
        regions_[placed.region].tasks.push_back(signal);
        if (placed.task.kind != Task::Kind::choice ||
            regions_[placed.region].depth >= max_region_depth) {
            for (const Signal need : placed.needs) use(need, placed.region);
            return;
        }
        placed.sides = add_sides(placed.region);
        use(placed.task.test.signal, placed.region);
        for (const int side : {0, 1}) use(placed.task.inputs[side], placed.sides[side], placed.out);
    }

    const Circuit& circuit_;
    Arena& arena_;
    Plans& plans_;
    Fusion fusion_;
    std::vector<const Limb*> values_;
    std::vector<const Limb*> narrow_temporaries_;
    Layout layout_;
    std::vector<Region>& regions_ = layout_.regions;
};

}  // namespace

Schedule schedule(const Circuit& circuit, const std::vector<Goal>& goals,
                  std::vector<const Limb*> values, Arena& arena, Plans& plans) {
    return Scheduler(circuit, goals, std::move(values), arena, plans).finish();
}

}  // namespace gfsim::circuit::engine
