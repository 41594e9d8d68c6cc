#include "arch/processor/modulo_scheduler.hpp"

#include <algorithm>
#include <climits>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

namespace gfsim::arch {
namespace {

using FlowKind = Dataflow::Kind;
using Part = Dataflow::Part;

int first_clock_of(const Dataflow::Node& node, int period_clocks) {
    return static_cast<int>(node.part) * period_clocks;
}

int earliest_issue(const Dataflow& flow, const LoopSchedule& schedule, int index) {
    const Dataflow::Node& node = flow.nodes[index];
    int clock = first_clock_of(node, schedule.period_clocks);
    for (const int operand : node.operands)
        clock = std::max(clock, schedule.ready(flow, operand) + (node.is_final() ? 1 : 0));
    return clock;
}

int latest_issue(const Dataflow& flow, const LoopSchedule& schedule, int index) {
    int clock = INT_MAX / 2;
    for (const int reader : flow.nodes[index].readers)
        clock = std::min(clock, schedule.issue[reader] - (flow.nodes[reader].is_final() ? 1 : 0));
    return clock;
}

/// From a node to its twin.
int twin_offset(const Dataflow::Node& node, int period_clocks) {
    return node.part == Part::first_pass ? period_clocks : -period_clocks;
}

void set_issue(const Dataflow& flow, LoopSchedule& schedule, int index, int clock) {
    const Dataflow::Node& node = flow.nodes[index];
    schedule.issue[index] = clock;
    if (node.twin >= 0)
        schedule.issue[node.twin] = clock + twin_offset(node, schedule.period_clocks);
}

/// Product `later` is issued at least so many clocks after `earlier`, of this pass or the last.
struct Precedence {
    int earlier;
    int later;
    int clocks;
    bool spans_passes;
};

class ModuloScheduler {
public:
    ModuloScheduler(const Dataflow& flow, const ChainedMachine& machine)
        : flow_(flow), machine_(machine), size_(static_cast<int>(flow.nodes.size())) {
        for (int i = 0; i < size_; ++i) {
            const Dataflow::Node& node = flow.nodes[i];
            if (node.kind != FlowKind::product || node.part != Part::repeated_pass) continue;
            products_.push_back(i);
            add_dependencies(i, i);
        }
    }

    LoopSchedule run() {
        // By this period, each product can wait for the one before it.
        int period = static_cast<int>(products_.size()) *
                     std::max(machine_.product_clocks, machine_.interval_clocks);
        std::vector<LoopSchedule> shortest;
        std::vector<int> order = products_;
        do {
            const std::vector<Precedence> rules = precedences(order);
            if (!solve(rules, period)) continue;
            const int least = *std::ranges::partition_point(
                std::views::iota(1, period + 1), [&](int clocks) { return !solve(rules, clocks); });
            if (least < std::exchange(period, least)) shortest.clear();
            const std::optional<std::vector<int>> issue = solve(rules, period);
            if (issue) shortest.push_back(placed(order, *issue, period));
        } while (std::ranges::next_permutation(order).found);

        std::ranges::stable_sort(shortest, {}, &LoopSchedule::issue);
        shortest.erase(std::ranges::unique(shortest, {}, &LoopSchedule::issue).begin(),
                       shortest.end());
        for (LoopSchedule& schedule : shortest) complete(schedule);
        return std::ranges::min(shortest, {}, [&](const LoopSchedule& schedule) {
            return std::tuple(schedule.chain_levels(flow_), schedule.issue.back(),
                              clocks_of_storage(schedule));
        });
    }

private:
    void add_dependencies(int product, int through) {
        for (const int operand : flow_.nodes[through].operands) {
            const Dataflow::Node& node = flow_.nodes[operand];
            const bool spans_passes = node.part == Part::first_pass;
            if (node.kind != FlowKind::product) {
                add_dependencies(product, operand);
                continue;
            }
            dependencies_.push_back(
                {spans_passes ? node.twin : operand, product, node.clocks, spans_passes});
        }
    }

    std::vector<Precedence> precedences(const std::vector<int>& order) const {
        std::vector<Precedence> rules = dependencies_;
        const int count = static_cast<int>(order.size());
        for (int i = 0; i < count; ++i) {
            const int next = i + machine_.multipliers;
            rules.push_back({order[i], order[next < count ? next : i % machine_.multipliers],
                             machine_.interval_clocks, next >= count});
            if (i + 1 < count) rules.push_back({order[i], order[i + 1], 0, false});
        }
        return rules;
    }

    /// By node, the earliest clocks within the period, as longest paths (Bellman and Ford).
    std::optional<std::vector<int>> solve(const std::vector<Precedence>& rules, int period) const {
        std::vector<int> issue(size_);
        for (std::size_t round = 0; round <= products_.size(); ++round) {
            bool is_settled = true;
            for (const Precedence& rule : rules) {
                const int clock =
                    issue[rule.earlier] + rule.clocks - (rule.spans_passes ? period : 0);
                if (clock <= issue[rule.later]) continue;
                if (clock >= period) return std::nullopt;
                issue[rule.later] = clock;
                is_settled = false;
            }
            if (is_settled) return issue;
        }
        return std::nullopt;
    }

    LoopSchedule placed(const std::vector<int>& order, const std::vector<int>& issue,
                        int period) const {
        LoopSchedule schedule{period, std::vector<int>(size_), std::vector<int>(size_, -1)};
        for (int turn = 0; const int product : order) {
            set_issue(flow_, schedule, product, period + issue[product]);
            schedule.multiplier[product] = turn++ % machine_.multipliers;
            schedule.multiplier[flow_.nodes[product].twin] = schedule.multiplier[product];
        }
        return schedule;
    }

    /// Gives a clock to every node besides the body's products.
    void complete(LoopSchedule& schedule) const {
        settle(schedule, [&](int i) {
            if (flow_.nodes[i].is_chained() && flow_.nodes[i].twin >= 0) schedule.advance(flow_, i);
        });
        for (const int i : after_by_urgency()) {
            schedule.issue[i] = earliest_issue(flow_, schedule, i);
            if (flow_.nodes[i].kind == FlowKind::product) find_multiplier(schedule, i);
        }
        int end = 0;
        for (int i = 0; i < size_; ++i)
            end =
                std::max(end, schedule.issue[i] + (flow_.nodes[i].kind == FlowKind::test ? 1 : 0));
        for (int i = 0; i < size_; ++i) {
            if (flow_.nodes[i].kind == FlowKind::result) schedule.issue[i] = end;
        }
        // Late logic starts from registers, and not from a product that has just arrived.
        settle(schedule, [&](int i) {
            if (flow_.nodes[size_ - 1 - i].is_chained()) schedule.delay(flow_, size_ - 1 - i);
        });
    }

    template <typename Move>
    void settle(LoopSchedule& schedule, const Move& move) const {
        for (std::vector<int> before; before != schedule.issue;) {
            before = schedule.issue;
            for (int i = 0; i < size_; ++i) move(i);
        }
    }

    std::vector<int> after_by_urgency() const {
        std::vector<int> remaining(size_);
        std::vector<int> after;
        for (int i = size_ - 1; i >= 0; --i) {
            const Dataflow::Node& node = flow_.nodes[i];
            for (const int reader : node.readers)
                remaining[i] = std::max(remaining[i], remaining[reader]);
            remaining[i] += node.clocks;
            if (node.part == Part::after && node.kind != FlowKind::source) after.push_back(i);
        }
        std::ranges::sort(after, {}, [&](int i) { return std::pair(-remaining[i], i); });
        return after;
    }

    /// The one that is free first, and of those the one with the least work.
    void find_multiplier(LoopSchedule& schedule, int product) const {
        std::vector<std::tuple<int, std::size_t, int>> offers;
        for (int multiplier = 0; multiplier < machine_.multipliers; ++multiplier) {
            std::vector<int> taken;
            for (int i = 0; i < size_; ++i) {
                if (schedule.multiplier[i] == multiplier) taken.push_back(schedule.issue[i]);
            }
            std::ranges::sort(taken);
            int clock = schedule.issue[product];
            for (const int other : taken) {
                if (std::abs(other - clock) < machine_.interval_clocks)
                    clock = other + machine_.interval_clocks;
            }
            offers.emplace_back(clock, taken.size(), multiplier);
        }
        std::tie(schedule.issue[product], std::ignore, schedule.multiplier[product]) =
            std::ranges::min(offers);
    }

    int clocks_of_storage(const LoopSchedule& schedule) const {
        int clocks = 0;
        for (int i = 0; i < size_; ++i) {
            if (flow_.nodes[i].twin < 0 || flow_.nodes[i].part != Part::first_pass) continue;
            int last_read = 0;
            for (const int reader : flow_.nodes[i].readers)
                last_read = std::max(last_read, schedule.issue[reader]);
            clocks += last_read - schedule.ready(flow_, i);
        }
        return clocks;
    }

    const Dataflow& flow_;
    const ChainedMachine& machine_;
    int size_;
    /// Of the repeated pass.
    std::vector<int> products_;
    std::vector<Precedence> dependencies_;
};

}  // namespace

void LoopSchedule::advance(const Dataflow& flow, int node) {
    int clock = earliest_issue(flow, *this, node);
    if (const int twin = flow.nodes[node].twin; twin >= 0) {
        clock = std::max(clock, earliest_issue(flow, *this, twin) -
                                    twin_offset(flow.nodes[node], period_clocks));
    }
    set_issue(flow, *this, node, clock);
}

void LoopSchedule::delay(const Dataflow& flow, int node) {
    int clock = latest_issue(flow, *this, node);
    if (const int twin = flow.nodes[node].twin; twin >= 0) {
        clock = std::min(
            clock, latest_issue(flow, *this, twin) - twin_offset(flow.nodes[node], period_clocks));
    }
    set_issue(flow, *this, node, clock);
}

int LoopSchedule::chain_levels(const Dataflow& flow) const {
    constexpr int product_levels = 4;
    constexpr int squarer_levels = 2;
    std::vector<int> levels(flow.nodes.size());
    for (int i = 0; i < std::ssize(levels); ++i) {
        const Dataflow::Node& node = flow.nodes[i];
        if (node.kind == FlowKind::product) levels[i] = product_levels;
        if (!node.is_chained()) continue;
        for (const int operand : node.operands) {
            if (ready(flow, operand) == issue[i]) levels[i] = std::max(levels[i], levels[operand]);
        }
        levels[i] += node.kind == FlowKind::square ? squarer_levels : 1;
    }
    return std::ranges::max(levels);
}

LoopSchedule modulo_schedule(const Dataflow& flow, const ChainedMachine& machine) {
    return ModuloScheduler(flow, machine).run();
}

}  // namespace gfsim::arch
