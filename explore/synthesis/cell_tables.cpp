#include "explore/synthesis/cell_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

/// A unit such as "10ps" or (1, pf), in units of 10^exponent of `symbol`.
double unit(const LibertyStatement& library, std::string_view name, char symbol, int exponent) {
    const LibertyStatement* statement = library.find(name);
    if (statement == nullptr) return 1;
    std::string text;
    for (const auto& value : statement->values) text += lower_case(trim(value.text));
    double count = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
    const std::string_view suffix = trim(std::string_view(text).substr(end - text.data()));
    constexpr std::string_view prefixes = " munpf";
    const std::size_t thousandths = suffix.size() == 2 ? prefixes.find(suffix.front()) : 0;
    if (!std::isnormal(count) || count < 0 || suffix.size() > 2 || !suffix.ends_with(symbol) ||
        thousandths == prefixes.npos) {
        statement->refuse(fmt::format("{} is not a {}", quote(text), name));
    }
    return count * std::pow(10.0, -3 * static_cast<int>(thousandths) - exponent);
}

struct Axis {
    std::vector<double> index;
    double at;
};

/// Linear along each axis, and beyond its ends.
double interpolate(std::span<const Axis> axes, std::span<const double> values) {
    if (axes.empty()) return values.front();
    const auto& [index, at] = axes.front();
    const std::size_t stride = values.size() / index.size();
    const auto row = [&](std::size_t i) {
        return interpolate(axes.subspan(1), values.subspan(i * stride, stride));
    };
    if (index.size() == 1) return row(0);
    const std::size_t high =
        std::lower_bound(index.begin() + 1, index.end() - 1, at) - index.begin();
    const double share = (at - index[high - 1]) / (index[high] - index[high - 1]);
    return std::lerp(row(high - 1), row(high), share);
}

const LibertyStatement* template_of(const LibertyStatement& library,
                                    const LibertyStatement& table) {
    const std::string_view kind =
        table.name.ends_with("power") ? "power_lut_template" : "lu_table_template";
    for (const LibertyStatement* shape : library.all(kind)) {
        if (shape->value() == table.value()) return shape;
    }
    if (table.value() != "scalar") table.refuse("there is no template " + quote(table.value()));
    return nullptr;
}

}  // namespace

std::vector<const LibertyStatement*> pins_of(const LibertyStatement& cell,
                                             std::string_view direction) {
    std::vector<const LibertyStatement*> pins = cell.all("pin");
    std::erase_if(pins, [&](const auto* pin) { return pin->text("direction") != direction; });
    return pins;
}

CellTables::CellTables(const LibertyStatement& library, const LibertyStatement& inverter)
    : library_(library),
      time_unit_ns_(unit(library, "time_unit", 's', -9)),
      capacitance_unit_pf_(unit(library, "capacitive_load_unit", 'f', -12)),
      voltage_unit_v_(unit(library, "voltage_unit", 'v', 0)),
      leakage_unit_nw_(unit(library, "leakage_power_unit", 'w', -9)),
      supply_v_(library.number("nom_voltage").value_or(0) * voltage_unit_v_) {
    constexpr int typical_fan_out = 4;
    constexpr int stages_to_settle = 4;
    load_pf_ = typical_fan_out * capacitance_pf(*pins_of(inverter, "input").at(0));
    if (load_pf_ <= 0) inverter.refuse("the inverter's input has no capacitance");
    for (int stage = 0; stage < stages_to_settle; ++stage) {
        slope_ns_ = time_unit_ns_ *
                    mean(*pins_of(inverter, "output").at(0), "timing", "transition", load_pf_);
    }
}

double CellTables::look_up(const LibertyStatement& table, double load_pf) const {
    constexpr int max_axes = 3;
    const LibertyStatement* shape = template_of(library_, table);
    std::vector<Axis> axes;
    double size = 1;
    for (int i = 1; shape != nullptr && i <= max_axes; ++i) {
        const std::string_view variable = shape->text(fmt::format("variable_{}", i));
        if (variable.empty()) break;
        const std::string name = fmt::format("index_{}", i);
        const LibertyStatement* index = (table.find(name) != nullptr ? table : *shape).find(name);
        if (index == nullptr) table.refuse("the table has no " + name);
        const bool is_load = variable.ends_with("capacitance");
        axes.push_back({index->numbers(),
                        is_load ? load_pf / capacitance_unit_pf_ : slope_ns_ / time_unit_ns_});
        const std::vector<double>& points = axes.back().index;
        if (std::ranges::adjacent_find(points, std::greater_equal{}) != points.end()) {
            index->refuse(name + " does not ascend");
        }
        size *= static_cast<double>(points.size());
    }
    const LibertyStatement* listed = table.find("values");
    const std::vector<double> values =
        listed != nullptr ? listed->numbers() : std::vector<double>();
    if (values.empty() || static_cast<double>(values.size()) != size) {
        table.refuse(fmt::format("the table has {} values for {} places", values.size(), size));
    }
    return interpolate(axes, values);
}

double CellTables::mean(const LibertyStatement& pin, std::string_view group, std::string_view table,
                        double load_pf) const {
    double sum = 0;
    int count = 0;
    for (const LibertyStatement* arc : pin.all(group)) {
        const std::string_view type = arc->text("timing_type");
        if (!type.empty() && !type.starts_with("combinational") && type != "rising_edge" &&
            type != "setup_rising") {
            continue;
        }
        for (const LibertyStatement& child : arc->children) {
            if (child.form != LibertyStatement::Form::group) continue;
            if (!child.name.starts_with(table) && !child.name.ends_with(table)) continue;
            sum += look_up(child, load_pf);
            ++count;
        }
    }
    return count > 0 ? sum / count : 0;
}

double CellTables::capacitance_pf(const LibertyStatement& pin) const {
    const double fallback = library_.number("default_input_pin_cap").value_or(0);
    return std::max(0.0, capacitance_unit_pf_ * pin.number("capacitance").value_or(fallback));
}

double CellTables::leakage_nw(const LibertyStatement& cell) const {
    if (const auto whole = cell.number("cell_leakage_power")) return leakage_unit_nw_ * *whole;
    const std::vector<const LibertyStatement*> states = cell.all("leakage_power");
    double sum = 0;
    for (const LibertyStatement* state : states) sum += state->number("value").value_or(0);
    return states.empty() ? 0 : leakage_unit_nw_ * sum / static_cast<double>(states.size());
}

CellFigures CellTables::figures(const LibertyStatement& cell) const {
    const auto internal_pj = [&](const LibertyStatement& pin) {
        return std::max(0.0, capacitance_unit_pf_ * voltage_unit_v_ * voltage_unit_v_ *
                                 mean(pin, "internal_power", "power", load_pf_));
    };
    const auto toggle_pj = [&](const LibertyStatement& pin) {
        return internal_pj(pin) + capacitance_pf(pin) * supply_v_ * supply_v_ / 2;
    };
    const LibertyStatement& output = *pins_of(cell, "output").at(0);
    const double loaded_ns = time_unit_ns_ * mean(output, "timing", "cell_", load_pf_);
    const double doubled_ns = time_unit_ns_ * mean(output, "timing", "cell_", 2 * load_pf_);
    if (!(loaded_ns > 0 && doubled_ns > loaded_ns && std::isfinite(doubled_ns))) {
        cell.refuse(quote(cell.value()) + " has no table of delays that grow with the load");
    }
    CellFigures result{.area_um2 = cell.number("area").value_or(0),
                       .delay_ns = std::max(0.0, 2 * loaded_ns - doubled_ns),
                       .delay_ns_per_pf = (doubled_ns - loaded_ns) / load_pf_,
                       .output_toggle_pj = internal_pj(output),
                       .leakage_nw = std::max(0.0, leakage_nw(cell))};

    const LibertyStatement* state = cell.find("ff");
    const std::vector<const LibertyStatement*> inputs = pins_of(cell, "input");
    const double share = state != nullptr ? 1 : 1 / static_cast<double>(inputs.size());
    for (const LibertyStatement* pin : inputs) {
        if (state == nullptr || pin->value() == state->text("next_state")) {
            result.input_pf += share * capacitance_pf(*pin);
            result.input_toggle_pj += share * toggle_pj(*pin);
            result.setup_ns += std::max(0.0, time_unit_ns_ * mean(*pin, "timing", "constraint", 0));
        } else if (pin->value() == state->text("clocked_on")) {
            result.clock_pin_pj = 2 * toggle_pj(*pin);
        }
    }
    return result;
}

}  // namespace gfsim::explore
