#include "explore/synthesis/cell_figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

using liberty::Statement;

/// In the library's unit.
double supply_voltage(const Statement& library) {
    std::set<double> voltages;
    if (const auto nominal = library.number("nom_voltage")) {
        voltages.insert(*nominal);
    } else {
        const auto chosen = library.find("default_operating_conditions");
        for (const Statement& conditions : library.all("operating_conditions")) {
            if (chosen && chosen->value() != conditions.value()) continue;
            voltages.insert(conditions.number("voltage").value_or(0));
        }
    }
    if (voltages.size() == 1 && *voltages.begin() > 0) return *voltages.begin();
    library.refuse(
        "the library has no supply voltage: give nom_voltage, or a voltage in its default "
        "operating_conditions");
}

double mean_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Figures of power, which libraries give for each state and for each supply pin.
struct Drawn {
    std::map<std::string, std::vector<double>> by_supply;

    void add(const Statement& group, double value) {
        by_supply[group.keyword("related_pg_pin")].push_back(value);
    }

    double total() const {
        double sum = 0;
        for (const auto& [supply, states] : by_supply) sum += mean_of(states);
        return std::max(0.0, sum);
    }
};

}  // namespace

OperatingPoint::OperatingPoint(const Statement& library, const liberty::TableReader& tables,
                               const liberty::Cell& inverter)
    : tables_(tables),
      supply_v_(tables.units.voltage_v * supply_voltage(library)),
      default_leakage_(library.number("default_cell_leakage_power").value_or(0)),
      default_leakage_per_um2_(library.number("default_leakage_power_density").value_or(0)),
      load_pf_(4 * inverter.inputs.front().capacitance_pf) {
    constexpr int stages_to_settle = 4;
    for (int stage = 0; stage < stages_to_settle; ++stage) {
        slope_ns_ = mean_ns(inverter, &liberty::Arc::transition_ns, load_pf_);
    }
}

double OperatingPoint::mean_ns(const liberty::Cell& cell,
                               liberty::Edges<liberty::Table> liberty::Arc::* tables,
                               double load_pf) const {
    std::vector<double> times;
    for (const liberty::Pin& pin : cell.inputs) {
        for (const liberty::Arc& arc : pin.arcs) {
            for (const auto& table : arc.*tables) times.push_back(table.at(slope_ns_, load_pf));
        }
    }
    return mean_of(times);
}

double OperatingPoint::internal_pj(const liberty::Pin& pin) const {
    Drawn energy;
    for (const Statement& group : pin.source.all("internal_power")) {
        for (const char* name : {"rise_power", "fall_power", "power"}) {
            const auto table = group.find(name);
            if (table) energy.add(group, tables_.read(*table).at(slope_ns_, load_pf_));
        }
    }
    return energy.total();
}

double OperatingPoint::leakage_nw(const liberty::Cell& cell) const {
    Drawn leakage;
    for (const Statement& state : cell.source.all("leakage_power")) {
        leakage.add(state, state.number("value").value_or(0));
    }
    const double by_default =
        default_leakage_ > 0 ? default_leakage_ : default_leakage_per_um2_ * cell.area_um2;
    const double stated = cell.source.number("cell_leakage_power")
                              .value_or(leakage.by_supply.empty() ? by_default : leakage.total());
    return tables_.units.leakage_nw * std::max(0.0, stated);
}

CellFigures OperatingPoint::figures(const liberty::Cell& cell) const {
    const double loaded_ns = mean_ns(cell, &liberty::Arc::delay_ns, load_pf_);
    const double doubled_ns = mean_ns(cell, &liberty::Arc::delay_ns, 2 * load_pf_);
    if (!(loaded_ns > 0 && doubled_ns > loaded_ns && std::isfinite(doubled_ns))) {
        cell.source.refuse(quote(cell.name) + " has no table of delays that grow with the load");
    }
    CellFigures result{.name = cell.name,
                       .area_um2 = cell.area_um2,
                       .delay_ns = std::max(0.0, 2 * loaded_ns - doubled_ns),
                       .delay_ns_per_pf = (doubled_ns - loaded_ns) / load_pf_,
                       .output_toggle_pj = internal_pj(cell.output),
                       .leakage_nw = leakage_nw(cell)};

    const auto toggle_pj = [&](const liberty::Pin& pin) {
        return internal_pj(pin) + pin.capacitance_pf * supply_v_ * supply_v_ / 2;
    };
    std::vector<liberty::Pin> data_pins = cell.inputs;
    if (const auto& flip_flop = cell.flip_flop) {
        data_pins = {cell.inputs[flip_flop->data.input]};
        result.clock_pin_pj = 2 * toggle_pj(cell.inputs[flip_flop->clock]);
        const auto& [rise, fall] = flip_flop->setup_ns;
        result.setup_ns =
            std::max(0.0, mean_of({rise.at(slope_ns_, slope_ns_), fall.at(slope_ns_, slope_ns_)}));
    }
    for (const liberty::Pin& pin : data_pins) {
        result.input_pf += pin.capacitance_pf / static_cast<double>(data_pins.size());
        result.input_toggle_pj += toggle_pj(pin) / static_cast<double>(data_pins.size());
    }
    return result;
}

}  // namespace gfsim::explore
