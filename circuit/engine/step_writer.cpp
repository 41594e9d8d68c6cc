#include <algorithm>
#include <set>
#include <span>

#include "circuit/engine/regions.hpp"

namespace gfsim::circuit::engine {
namespace {

/// With fewer, watching a region would cost too much beside running it.
constexpr int min_steps_per_watched_limb = 2;

/// Steps are written from the program's end, so each function is given the step that follows, and
/// returns its own first one.
class StepWriter {
public:
    StepWriter(const Circuit& circuit, const Fusion& fusion, Layout& layout,
               const std::vector<const Limb*>& values, Arena& arena)
        : circuit_(circuit), fusion_(fusion), layout_(layout), values_(values), arena_(arena) {}

    std::vector<Step> write() {
        slow_region(Pace::control, slow_region(Pace::steady, region(root_region, no_step)));
        return std::move(steps_);
    }

private:
    int limbs(Signal signal) const { return words_for(circuit_.node(signal).width); }

    int limbs(const std::vector<Signal>& signals) const {
        int count = 0;
        for (const Signal signal : signals) count += limbs(signal);
        return count;
    }

    bool is_computed(Signal signal) const { return !is_source(circuit_.node(signal).op); }

    int add(Step step, int next) {
        step.next = next;
        steps_.push_back(std::move(step));
        return static_cast<int>(steps_.size()) - 1;
    }

    int region(int index, int next) {
        for (const auto& [test, sides] : layout_.regions[index].branches) {
            const int otherwise = region(sides[1], next);
            const std::size_t steps_after = steps_.size();
            const int if_holds = region(sides[0], next);
            if (layout_.regions[sides[0]].parent == shared_region &&
                reads_shared(std::span(steps_).subspan(steps_after))) {
                sharing_.insert(test);
            }
            next = branch(test, if_holds, otherwise);
        }
        for (const Goal& goal : layout_.regions[index].goals) {
            next = goal.is_tally ? tally(goal, next)
                                 : copy(goal.signal, goal.destination, goal.limbs, next);
        }
        if (index == root_region) {
            const int shared = region(shared_region, next);
            for (const Test& test : sharing_) next = branch(test, shared, next);
        }
        for (const Signal signal : layout_.regions[index].tasks) next = task(signal, next);
        return next;
    }

    bool reads_shared(std::span<const Step> steps) {
        bool reads = false;
        for (const Step& step : steps) {
            step.for_each_read([&](Signal signal) {
                reads = reads || (is_computed(signal) && layout_[signal].region == shared_region);
            });
        }
        return reads;
    }

    int slow_region(Pace pace, int next) {
        const std::size_t steps_after = steps_.size();
        const int first = region(region_of(pace), next);
        const std::span<const Step> steps = std::span(steps_).subspan(steps_after);
        const std::vector<Signal> sources = read_from_outside(steps, pace);
        const bool pays = std::ssize(steps) > min_steps_per_watched_limb * (limbs(sources) + 1);
        return pays ? watch(sources, first, next) : first;
    }

    std::vector<Signal> read_from_outside(std::span<const Step> steps, Pace pace) {
        std::vector<Signal> sources;
        const auto read = [&](Signal signal) {
            if (circuit_.node(signal).op == Op::constant) return;
            if (!is_computed(signal) || layout_.regions[layout_[signal].region].pace != pace) {
                sources.push_back(signal);
            }
        };
        for (const Step& step : steps) step.for_each_read(read);
        std::ranges::sort(sources);
        sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
        return sources;
    }

    int branch(const Test& test, int if_holds, int otherwise) {
        if (if_holds == otherwise) return otherwise;
        return add({.kind = Step::Kind::branch, .task = {.test = test}, .otherwise = otherwise},
                   if_holds);
    }

    int tally(const Goal& goal, int next) {
        const auto [test, high_if] = fusion_.condition(goal.signal);
        return add({Step::Kind::tally, no_signal, {.test = test}, goal.destination, 1, high_if},
                   next);
    }

    int copy(Signal from, Limb* out, int limbs, int next) {
        if (from != no_signal && values_[from] == out) return next;
        return add({Step::Kind::copy, from, {}, out, limbs}, next);
    }

    int watch(const std::vector<Signal>& sources, int if_changed, int otherwise) {
        return add({.kind = Step::Kind::watch,
                    .task = {.inputs = sources},
                    .out = arena_.limbs(1 + limbs(sources)),
                    .otherwise = otherwise},
                   if_changed);
    }

    int task(Signal signal, int next) {
        Placement& placed = layout_[signal];
        const auto has_tasks = [&](int side) { return !layout_.regions[side].tasks.empty(); };
        if (placed.sides[0] < 0 || std::ranges::none_of(placed.sides, has_tasks)) {
            const int computed = add(
                {Step::Kind::compute, signal, std::move(placed.task), placed.out, limbs(signal)},
                next);
            return placed.watched ? watch(placed.needs, computed, next) : computed;
        }
        const auto side = [&](int which) {
            return region(placed.sides[which],
                          copy(placed.task.inputs[which], placed.out, limbs(signal), next));
        };
        const int otherwise = side(1);
        return branch(placed.task.test, side(0), otherwise);
    }

    const Circuit& circuit_;
    const Fusion& fusion_;
    Layout& layout_;
    const std::vector<const Limb*>& values_;
    Arena& arena_;
    std::vector<Step> steps_;
    /// Those under which the shared region is read.
    std::set<Test> sharing_;
};

}  // namespace

std::vector<Step> write_steps(const Circuit& circuit, const Fusion& fusion, Layout& layout,
                              const std::vector<const Limb*>& values, Arena& arena) {
    return StepWriter(circuit, fusion, layout, values, arena).write();
}

}  // namespace gfsim::circuit::engine
