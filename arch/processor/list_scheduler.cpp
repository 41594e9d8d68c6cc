#include "arch/processor/list_scheduler.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

using Kind = Formula::Kind;

constexpr int trials_per_operation = 6;
constexpr int never = std::numeric_limits<int>::max();

class ListScheduler {
public:
    ListScheduler(const Formula& formula, const Machine& machine) : machine_(machine) {
        for (const Formula::Operation& operation : formula.operations()) {
            schedule_.push_back({operation});
        }
        for (int i = 0; i < schedule_.size(); ++i) earlier_readers_.push_back(readers_of_target(i));
    }

    /// For each operation, the clocks from its issue to the end, were there units enough.
    std::vector<int> remaining_clocks() const {
        std::vector<int> remaining(schedule_.size());
        for (std::size_t i = schedule_.size(); i-- > 0;) {
            remaining[i] += schedule_[i].kind == Kind::multiply ? machine_.product_clocks : 1;
            for (const int operand : schedule_[i].operands) {
                remaining[operand] = std::max(remaining[operand], remaining[i]);
            }
        }
        return remaining;
    }

    const Schedule& run(const std::vector<int>& priorities) {
        std::vector<int> waiting;
        for (int i = 0; i < schedule_.size(); ++i) {
            schedule_[i].issue = schedule_[i].write = schedule_[i].last_read = -1;
            if (schedule_[i].kind != Kind::read) waiting.push_back(i);
        }
        std::ranges::stable_sort(waiting, std::greater{}, [&](int i) { return priorities[i]; });
        arrivals_.clear();
        for (int clock = 0; !waiting.empty();) {
            clock = fill_clock(clock, waiting) ? clock + 1 : next_arrival();
        }
        return schedule_;
    }

private:
    /// The other operations that read the old value of this one's target, and so cannot follow it.
    std::vector<int> readers_of_target(int writer) const {
        const auto holds_target = [&](int operand) {
            return std::ranges::count(schedule_[operand].registers, schedule_[writer].target) > 0;
        };
        std::vector<int> readers;
        for (int i = 0; i < schedule_.size(); ++i) {
            if (i != writer && std::ranges::any_of(schedule_[i].operands, holds_target)) {
                readers.push_back(i);
            }
        }
        return readers;
    }

    /// Issues what it can, and tells whether that was anything.
    bool fill_clock(int clock, std::vector<int>& waiting) {
        std::erase_if(arrivals_, [&](int arrival) { return arrival <= clock; });
        linear_unit_taken_ = inverting_ = false;
        const std::size_t before = waiting.size();
        while (true) {
            const auto chosen = std::ranges::find_if(
                waiting, [&](int i) { return has_unit(schedule_[i].kind) && is_ready(i, clock); });
            if (chosen == waiting.end()) return waiting.size() < before;
            issue(schedule_[*chosen], clock);
            waiting.erase(chosen);
        }
    }

    bool has_unit(Kind kind) const {
        if (kind == Kind::multiply) return !inverting_ && arrivals_.size() < machine_.multipliers;
        if (kind == Kind::invert) return !inverting_ && arrivals_.empty();
        return kind == Kind::copy || !linear_unit_taken_;
    }

    bool is_ready(int index, int clock) const {
        const auto is_issued = [&](int i) { return schedule_[i].issue >= 0; };
        const auto is_available = [&](int i) {
            const TimedOperation& operand = schedule_[i];
            return operand.kind == Kind::read ||
                   (is_issued(i) && operand.write + (operand.forwards() ? 0 : 1) <= clock);
        };
        return std::ranges::all_of(schedule_[index].operands, is_available) &&
               std::ranges::all_of(earlier_readers_[index], is_issued);
    }

    void issue(TimedOperation& operation, int clock) {
        operation.issue = operation.write = clock;
        for (const int operand : operation.operands) schedule_[operand].last_read = clock;
        if (operation.kind == Kind::multiply) {
            operation.write += machine_.product_clocks;
            arrivals_.push_back(operation.write);
        } else if (operation.kind == Kind::invert) {
            operation.write += 1;
            inverting_ = true;
        } else if (operation.kind != Kind::copy) {
            linear_unit_taken_ = true;
        }
    }

    int next_arrival() const {
        if (arrivals_.empty()) {
            throw CircuitError(
                "a formula cannot be scheduled: two of its results each overwrite what the other "
                "needs");
        }
        return std::ranges::min(arrivals_);
    }

    Machine machine_;
    Schedule schedule_;
    std::vector<std::vector<int>> earlier_readers_;
    /// The clocks in which the products under way are done.
    std::vector<int> arrivals_;
    bool linear_unit_taken_ = false;
    bool inverting_ = false;
};

/// The last clock, and the most registers in use at once.
std::pair<int, int> cost_of(const Schedule& schedule) {
    std::pair<int, int> cost;
    for (const TimedOperation& moment : schedule) {
        const auto is_live = [&](const TimedOperation& value) {
            const int end = value.target.empty() ? value.last_read : never;
            return value.write <= moment.write && moment.write < end;
        };
        cost.first = std::max(cost.first, moment.write);
        cost.second = std::max<int>(cost.second, std::ranges::count_if(schedule, is_live));
    }
    return cost;
}

}  // namespace

Schedule list_schedule(const Formula& formula, const Machine& machine) {
    ListScheduler scheduler(formula, machine);
    const std::vector<int> remaining = scheduler.remaining_clocks();
    Schedule best = scheduler.run(remaining);
    std::pair<int, int> best_cost = cost_of(best);

    // The raw output of a default-seeded generator is the same with every standard library.
    std::minstd_rand generator;
    for (int trial = 0; trial < trials_per_operation * best.size(); ++trial) {
        const int spread = trial % 2 == 0 ? 4 : 3 * machine.product_clocks;
        std::vector<int> priorities = remaining;
        for (int& priority : priorities) priority += static_cast<int>(generator() % spread);
        const Schedule& schedule = scheduler.run(priorities);
        if (const std::pair<int, int> cost = cost_of(schedule); cost < best_cost) {
            best = schedule;
            best_cost = cost;
        }
    }
    return best;
}

}  // namespace gfsim::arch
