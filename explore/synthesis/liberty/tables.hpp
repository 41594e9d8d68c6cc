#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "explore/synthesis/liberty/syntax.hpp"

namespace gfsim::explore::liberty {

/// A look-up table in ns, pF and pJ, with at least two points on each axis.
struct Table {
    /// The transition time of the input that causes the change, or of the clock.
    std::vector<double> rows;
    /// The output's load; in a set-up table, the transition time of the data.
    std::vector<double> columns;
    /// Row by row.
    std::vector<double> values;

    /// Linear along each axis, and beyond its ends.
    double at(double row, double column) const;
};

/// The greatest of the tables at each of the points of `grid`.
Table worst_of(const std::vector<Table>& tables, const Table& grid);

/// What a library's numbers are multiples of.
struct Units {
    explicit Units(const Statement& library);

    double time_ns;
    double capacitance_pf;
    double voltage_v;
    double leakage_nw;
};

/// Reads a library's tables, whatever their templates and units.
class TableReader {
public:
    explicit TableReader(const Statement& library);

    Table read(const Statement& table) const;

    const Units units;

private:
    /// By their kind and their name.
    std::map<std::pair<std::string_view, std::string>, Statement> templates_;
};

}  // namespace gfsim::explore::liberty
