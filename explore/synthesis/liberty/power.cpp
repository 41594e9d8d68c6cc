#include "explore/synthesis/liberty/power.hpp"

#include <algorithm>

namespace gfsim::explore::liberty {
namespace {

struct Mean {
    void add(double value) {
        sum += value;
        ++count;
    }
    double value() const { return count > 0 ? sum / count : 0; }

    double sum = 0;
    int count = 0;
};

double read_leakage_nw(const Cell& cell) {
    std::map<std::string, Mean> by_supply;
    for (const Statement& state : cell.source.all("leakage_power")) {
        by_supply[state.keyword("related_pg_pin")].add(state.number("value").value_or(0));
    }
    double leakage = 0;
    for (const auto& [supply, states] : by_supply) leakage += states.value();
    if (by_supply.empty()) {
        const Statement& library = cell.library->source;
        leakage = library.number("default_cell_leakage_power").value_or(0);
        if (leakage <= 0)
            leakage = library.number("default_leakage_power_density").value_or(0) * cell.area_um2;
    }
    return cell.library->tables.units.leakage_nw *
           std::max(0.0, cell.source.number("cell_leakage_power").value_or(leakage));
}

/// A group without a condition stands for the states that no other has.
template <typename Groups>
Mean mean_pj(const Groups& groups, const CellPower::Change& change, unsigned inputs) {
    Mean conditional;
    Mean otherwise;
    for (const auto& group : groups) {
        const std::optional<Table>& table = group.energy_pj[change.falls ? 1 : 0];
        if (!table || (group.inputs & inputs) == 0) continue;
        if (group.when && (*group.when & change.states) == 0) continue;
        (group.when ? conditional : otherwise).add(table->at(change.slope_ns, change.load_pf));
    }
    return conditional.count > 0 ? conditional : otherwise;
}

}  // namespace

CellPower::CellPower(const Cell& cell)
    : output_(read_groups(cell, cell.output)), leakage_nw_(read_leakage_nw(cell)) {
    for (const Pin& pin : cell.inputs) inputs_.push_back(read_groups(cell, pin));
}

CellPower::BySupply CellPower::read_groups(const Cell& cell, const Pin& pin) {
    BySupply groups;
    for (const Statement& source : pin.source.all("internal_power")) {
        Group& group = groups[source.keyword("related_pg_pin")].emplace_back();
        if (const auto related = source.find("related_pin")) {
            const std::vector<std::string> names = related->words();
            group.inputs = 0;
            for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
                if (std::ranges::count(names, cell.inputs[i].name) > 0) group.inputs |= 1U << i;
            }
        }
        // A condition on an internal pin may hold in any state.
        if (const auto when = source.find("when"))
            group.when = truth_table(when->value(), cell.variables).value_or(any_state);
        for (const int edge : {0, 1}) {
            auto table = source.find(edge == 0 ? "rise_power" : "fall_power");
            if (!table) table = source.find("power");
            if (table) group.energy_pj[edge] = cell.library->tables.read(*table);
        }
    }
    return groups;
}

double CellPower::input_pj(const Change& change) const {
    double sum = 0;
    for (const auto& [supply, groups] : inputs_[change.input])
        sum += mean_pj(groups, change, ~0U).value();
    return sum;
}

double CellPower::output_pj(const Change& change) const {
    Change in_any_state = change;
    in_any_state.states = any_state;
    double sum = 0;
    for (const auto& [supply, groups] : output_) {
        // No change of the output is free, so what a library leaves out is like the rest.
        Mean mean = mean_pj(groups, change, 1U << change.input);
        if (mean.count == 0) mean = mean_pj(groups, in_any_state, 1U << change.input);
        if (mean.count == 0) mean = mean_pj(groups, in_any_state, ~0U);
        sum += mean.value();
    }
    return sum;
}

}  // namespace gfsim::explore::liberty
