#include "explore/synthesis/liberty/library.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace gfsim::explore::liberty {
namespace {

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

/// Lengths are linear between the fan-outs that are listed, and follow `slope` after the last.
Table read_wire_load(const Statement& library, const Units& units) {
    std::map<double, double> lengths{{0, 0}};
    double slope = 0;
    double pf_per_length = 0;
    const auto chosen = library.find("default_wire_load");
    for (const Statement& model : library.all("wire_load")) {
        if (!chosen || chosen->value() != model.value()) continue;
        slope = model.number("slope").value_or(0);
        pf_per_length = units.capacitance_pf * model.number("capacitance").value_or(0);
        for (const Statement& point : model.all("fanout_length")) {
            const std::vector<double> numbers = point.numbers();
            if (numbers.size() < 2) point.refuse("fanout_length needs a fan-out and a length");
            lengths[numbers[0]] = numbers[1];
        }
    }
    const auto [last_fan_out, last_length] = *lengths.rbegin();
    lengths[2 * last_fan_out + 1] = last_length + slope * (last_fan_out + 1);
    Table table{.columns = {0, 1}};
    for (const auto& [fan_out, length] : lengths) {
        table.rows.push_back(fan_out);
        table.values.insert(table.values.end(), table.columns.size(), pf_per_length * length);
    }
    return table;
}

}  // namespace

Library::Library(std::string text, std::string label)
    : file(std::move(text), std::move(label)),
      source(file.library()),
      tables(source),
      supply_v(tables.units.voltage_v * supply_voltage(source)),
      wire_pf_(read_wire_load(source, tables.units)) {}

double Library::wire_pf(int fan_out) const {
    return std::max(0.0, wire_pf_.at(fan_out, 0));
}

}  // namespace gfsim::explore::liberty
