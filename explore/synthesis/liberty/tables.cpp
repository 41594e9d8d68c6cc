#include "explore/synthesis/liberty/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "base/text.hpp"

namespace gfsim::explore::liberty {
namespace {

/// A unit such as "10ps" or (1, pf), in units of 10^exponent of `symbol`.
double unit(const Statement& library, std::string_view name, char symbol, int exponent) {
    const std::string text = library.keyword(name);
    if (text.empty()) return 1;
    double count = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
    const std::string_view suffix = trim(std::string_view(text).substr(end - text.data()));
    constexpr std::string_view prefixes = " munpf";
    const std::size_t thousandths = suffix.size() == 2 ? prefixes.find(suffix.front()) : 0;
    if (!std::isnormal(count) || count < 0 || suffix.size() > 2 || !suffix.ends_with(symbol) ||
        thousandths == prefixes.npos) {
        library.at(name).refuse(fmt::format("{} is not a {}", quote(text), name));
    }
    return count * std::pow(10.0, -3 * static_cast<int>(thousandths) - exponent);
}

struct Coordinate {
    std::span<const double> index;
    double at;
};

double interpolate(std::span<const Coordinate> point, std::span<const double> values) {
    if (point.empty()) return values.front();
    const std::span<const double> index = point.front().index;
    const double at = point.front().at;
    const std::size_t stride = values.size() / index.size();
    const auto slice = [&](std::size_t i) {
        return interpolate(point.subspan(1), values.subspan(i * stride, stride));
    };
    if (index.size() == 1) return slice(0);
    const std::size_t high =
        std::lower_bound(index.begin() + 1, index.end() - 1, at) - index.begin();
    return std::lerp(slice(high - 1), slice(high),
                     (at - index[high - 1]) / (index[high] - index[high - 1]));
}

template <typename Function>
Table tabulate(Table grid, const Function& function) {
    grid.values.clear();
    for (const double row : grid.rows) {
        for (const double column : grid.columns) grid.values.push_back(function(row, column));
    }
    return grid;
}

struct Axis {
    /// The load on another output is `neither`, and is taken at its least.
    enum class Role { row, column, neither } role;
    std::vector<double> index;
};

Axis read_axis(const Statement& variable, const Statement& index, const Units& units) {
    using enum Axis::Role;
    static const std::map<std::string, Axis::Role> roles{
        {"input_net_transition", row},
        {"input_transition_time", row},
        {"related_pin_transition", row},
        {"constrained_pin_transition", column},
        {"total_output_net_capacitance", column},
        {"related_out_total_output_net_capacitance", neither},
        {"equal_or_opposite_output_net_capacitance", neither},
        {"total_output2_net_capacitance", neither}};
    const std::string name = variable.value();
    if (!roles.contains(name)) variable.refuse("a table cannot be read by " + quote(name));
    Axis axis{roles.at(name), index.numbers()};
    for (double& point : axis.index) {
        point *= name.ends_with("capacitance") ? units.capacitance_pf : units.time_ns;
    }
    if (std::ranges::adjacent_find(axis.index, std::greater_equal{}) != axis.index.end()) {
        index.refuse(fmt::format("{} does not ascend", index.name()));
    }
    return axis;
}

std::vector<Axis> read_axes(const Statement& table, const Statement& shape, const Units& units) {
    constexpr int max_axes = 3;
    std::vector<Axis> axes;
    for (int i = 1; i <= max_axes; ++i) {
        const auto variable = shape.find(fmt::format("variable_{}", i));
        if (!variable) break;
        const std::string index = fmt::format("index_{}", i);
        axes.push_back(read_axis(*variable, (table.find(index) ? table : shape).at(index), units));
    }
    return axes;
}

}  // namespace

double Table::at(double row, double column) const {
    return interpolate(std::array{Coordinate{rows, row}, Coordinate{columns, column}}, values);
}

Table worst_of(const std::vector<Table>& tables, const Table& grid) {
    return tabulate(grid, [&](double row, double column) {
        double worst = std::numeric_limits<double>::lowest();
        for (const Table& table : tables) worst = std::max(worst, table.at(row, column));
        return worst;
    });
}

Units::Units(const Statement& library)
    : time_ns(unit(library, "time_unit", 's', -9)),
      capacitance_pf(unit(library, "capacitive_load_unit", 'f', -12)),
      voltage_v(unit(library, "voltage_unit", 'v', 0)),
      leakage_nw(unit(library, "leakage_power_unit", 'w', -9)) {}

TableReader::TableReader(const Statement& library) : units(library) {
    for (const std::string_view kind : {"lu_table_template", "power_lut_template"}) {
        for (const Statement& shape : library.all(kind)) {
            templates_.insert_or_assign({kind, shape.value()}, shape);
        }
    }
}

Table TableReader::read(const Statement& table) const {
    const bool is_energy = table.name().ends_with("power");
    const auto shape =
        templates_.find({is_energy ? "power_lut_template" : "lu_table_template", table.value()});
    std::vector<Axis> axes;
    if (shape != templates_.end()) {
        axes = read_axes(table, shape->second, units);
    } else if (table.value() != "scalar") {
        table.refuse("there is no template " + quote(table.value()));
    }

    Table grid{.rows = {0, 1}, .columns = {0, 1}};
    double places = 1;
    for (const auto& [role, index] : axes) {
        places *= static_cast<double>(index.size());
        if (index.size() > 1 && role == Axis::Role::row) grid.rows = index;
        if (index.size() > 1 && role == Axis::Role::column) grid.columns = index;
    }
    const std::vector<double> values = table.at("values").numbers();
    if (values.empty() || static_cast<double>(values.size()) != places) {
        table.refuse(fmt::format("the table has {} values for {} places", values.size(), places));
    }
    const double scale =
        is_energy ? units.capacitance_pf * units.voltage_v * units.voltage_v : units.time_ns;
    std::vector<Coordinate> point;
    return tabulate(grid, [&](double row, double column) {
        point.clear();
        for (const auto& [role, index] : axes) {
            point.push_back(
                {index, std::array{row, column, index.front()}[static_cast<int>(role)]});
        }
        return scale * interpolate(point, values);
    });
}

}  // namespace gfsim::explore::liberty
