#include "arch/processor/binding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <random>

#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

using Kind = Formula::Kind;
/// A set of sources, by number: the registers, then the units' results, then other signals.
using Sources = std::uint64_t;

constexpr int max_registers = 24;
constexpr int max_multipliers = 8;
constexpr int linear_unit = max_registers + max_multipliers;
constexpr int inverter = linear_unit + 1;
constexpr int first_signal = inverter + 1;
constexpr int max_sources = 64;

// Costs, in multiplexer inputs.
constexpr int temporary_cost = 3;
constexpr int idle_multiplier_cost = 100;

constexpr int moves_per_operation = 400;
/// At first, the chance in 1000 of accepting each step uphill. It falls to zero.
constexpr int initial_heat = 250;

constexpr Sources only(int source) {
    return Sources{1} << source;
}

/// One operation, with its neighbours numbered through all schedules.
struct Item {
    const TimedOperation* operation;
    std::vector<int> operands;
    /// For a read.
    int source = -1;
    Sources allowed_registers = 0;
    /// Those that it overlaps in time.
    std::vector<int> register_rivals;
    std::vector<int> multiplier_rivals;
};

/// The registers that are free from the operation's write to its last read.
Sources allowed_registers(const Schedule& schedule, const TimedOperation& value,
                          const std::vector<std::string>& variables) {
    Sources allowed = only(max_registers) - only(static_cast<int>(variables.size()));
    for (int i = 0; i < variables.size(); ++i) {
        if (value.target == variables[i]) return only(i);
        const auto writer = std::ranges::find(schedule, variables[i], &TimedOperation::target);
        const auto is_read_later = [&](const TimedOperation& read) {
            return read.last_read > value.write &&
                   std::ranges::count(read.registers, variables[i]) > 0;
        };
        if (writer != schedule.end() && value.last_read <= writer->write &&
            std::ranges::none_of(schedule, is_read_later)) {
            allowed |= only(i);
        }
    }
    if (!value.target.empty()) throw CircuitError(value.target + " is not a variable");
    return allowed;
}

class Binder {
public:
    Binder(const std::vector<Schedule>& schedules, const std::vector<std::string>& variables,
           int multipliers)
        : variables_(variables), multipliers_(multipliers) {
        for (const Schedule& schedule : schedules) add_items(schedule);
        if (first_signal + signals_.size() > max_sources || multipliers > max_multipliers) {
            throw CircuitError("the formulas have too many constants or multipliers");
        }
    }

    std::vector<Placement> anneal() {
        std::vector<Placement> present = first_fit();
        std::vector<Placement> best = present;
        std::vector<Placement> tried;
        int present_cost = cost_of(present);
        int best_cost = present_cost;
        const int moves = moves_per_operation * static_cast<int>(items_.size());
        for (int left = moves; left > 0; --left) {
            tried = present;
            if (!disturb(tried)) continue;
            int tolerated = present_cost;
            while (draw(1000) < initial_heat * left / moves) ++tolerated;
            const int cost = cost_of(tried);
            if (cost > tolerated) continue;
            present.swap(tried);
            present_cost = cost;
            if (cost >= best_cost) continue;
            best = present;
            best_cost = cost;
        }
        return best;
    }

private:
    using Choice = int Placement::*;

    void add_items(const Schedule& schedule) {
        const int first = static_cast<int>(items_.size());
        for (const TimedOperation& own : schedule) {
            Item item{&own, own.operands};
            for (int& operand : item.operands) operand += first;
            if (own.kind == Kind::read) item.source = source_number(own.source);
            if (own.is_stored()) {
                item.allowed_registers = allowed_registers(schedule, own, variables_);
            }
            for (int i = 0; i < schedule.size(); ++i) {
                const TimedOperation& other = schedule[i];
                if (&other == &own) continue;
                if (other.is_stored() && other.target.empty() && own.write < other.last_read &&
                    other.write < own.last_read) {
                    item.register_rivals.push_back(first + i);
                }
                if (other.kind == Kind::multiply && own.issue < other.write &&
                    other.issue < own.write) {
                    item.multiplier_rivals.push_back(first + i);
                }
            }
            items_.push_back(std::move(item));
        }
    }

    int source_number(const std::string& name) {
        const auto variable = std::ranges::find(variables_, name);
        if (variable != variables_.end()) return static_cast<int>(variable - variables_.begin());
        const auto index = std::ranges::find(signals_, name) - signals_.begin();
        if (index == signals_.size()) signals_.push_back(name);
        return first_signal + static_cast<int>(index);
    }

    /// Taken in order of time, the products need no more multipliers than ever work at once.
    std::vector<Placement> first_fit() const {
        std::vector<int> order(items_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](int i) { return items_[i].operation->write; });
        std::vector<Placement> placements(items_.size());
        const auto lowest_free = [&](Sources free, const std::vector<int>& rivals, Choice choice) {
            for (const int rival : rivals) {
                if (placements[rival].*choice >= 0) free &= ~only(placements[rival].*choice);
            }
            if (free == 0) throw CircuitError("a formula needs too many registers");
            return std::countr_zero(free);
        };
        for (const int i : order) {
            const Item& item = items_[i];
            if (item.operation->is_stored()) {
                placements[i].reg =
                    lowest_free(item.allowed_registers, item.register_rivals, &Placement::reg);
            }
            if (item.operation->kind == Kind::multiply) {
                placements[i].multiplier = lowest_free(
                    only(multipliers_) - 1, item.multiplier_rivals, &Placement::multiplier);
            }
        }
        return placements;
    }

    /// Makes one random change, and tells whether that gives another valid binding.
    bool disturb(std::vector<Placement>& placements) {
        const int index = draw(static_cast<int>(items_.size()));
        const TimedOperation& operation = *items_[index].operation;
        switch (draw(4)) {
        case 0:
            placements[index].swapped = !placements[index].swapped;
            return operation.operands.size() == 2;
        case 1:
            return operation.kind == Kind::multiply &&
                   exchange(placements, index, &Placement::multiplier, draw(multipliers_));
        default:
            const int highest = std::ranges::max(placements, {}, &Placement::reg).reg;
            return operation.is_stored() && operation.target.empty() &&
                   exchange(placements, index, &Placement::reg, draw(highest + 2));
        }
    }

    /// Gives an item another register or multiplier, and its old one to the rivals that had that.
    bool exchange(std::vector<Placement>& placements, int index, Choice choice, int wanted) const {
        const Item& item = items_[index];
        const bool is_register = choice == &Placement::reg;
        const int old = placements[index].*choice;
        if (old == wanted || (is_register && (item.allowed_registers & only(wanted)) == 0)) {
            return false;
        }
        placements[index].*choice = wanted;
        return std::ranges::all_of(is_register ? item.register_rivals : item.multiplier_rivals,
                                   [&](int rival) {
                                       return placements[rival].*choice != wanted ||
                                              exchange(placements, rival, choice, old);
                                   });
    }

    int unit_of(int index, const std::vector<Placement>& placements) const {
        const Kind kind = items_[index].operation->kind;
        if (kind == Kind::multiply) return max_registers + placements[index].multiplier;
        return kind == Kind::invert ? inverter : linear_unit;
    }

    int source_of(int operand, int clock, const std::vector<Placement>& placements) const {
        if (items_[operand].source >= 0) return items_[operand].source;
        return items_[operand].operation->write == clock ? unit_of(operand, placements)
                                                         : placements[operand].reg;
    }

    int cost_of(const std::vector<Placement>& placements) const {
        // What reaches each port of each register and unit, which are numbered as sources.
        std::array<std::array<Sources, 2>, first_signal> inputs{};
        for (int i = 0; i < items_.size(); ++i) {
            const Item& item = items_[i];
            const Placement& own = placements[i];
            const bool is_copy = item.operation->kind == Kind::copy;
            const int unit = is_copy ? own.reg : unit_of(i, placements);
            int port = own.swapped ? 1 : 0;
            for (const int operand : item.operands) {
                inputs[unit][port] |= only(source_of(operand, item.operation->issue, placements));
                port ^= 1;
            }
            if (own.reg >= 0 && !is_copy) inputs[own.reg][0] |= only(unit);
        }
        int cost = 0;
        for (int i = 0; i < first_signal; ++i) {
            if (inputs[i][0] == 0) {
                const bool is_multiplier = i >= max_registers && i < max_registers + multipliers_;
                cost += is_multiplier ? idle_multiplier_cost : 0;
                continue;
            }
            cost += std::popcount(inputs[i][0]) + std::popcount(inputs[i][1]);
            if (i >= variables_.size() && i < max_registers) cost += temporary_cost;
        }
        return cost;
    }

    int draw(int count) { return static_cast<int>(generator_() % count); }

    const std::vector<std::string>& variables_;
    int multipliers_;
    std::vector<std::string> signals_;
    std::vector<Item> items_;
    std::minstd_rand generator_;
};

}  // namespace

std::vector<std::vector<Placement>> bind_operations(const std::vector<Schedule>& schedules,
                                                    const std::vector<std::string>& variables,
                                                    int multipliers) {
    const std::vector<Placement> all = Binder(schedules, variables, multipliers).anneal();
    std::vector<std::vector<Placement>> by_schedule;
    auto first = all.begin();
    for (const Schedule& schedule : schedules) {
        by_schedule.emplace_back(first, first + std::ssize(schedule));
        first += std::ssize(schedule);
    }
    return by_schedule;
}

}  // namespace gfsim::arch
