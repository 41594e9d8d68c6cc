#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "explore/sweep/manifest.hpp"

namespace gfsim::explore {

/// A row of a front that is recommended, and what for: "smallest".
struct Pick {
    std::string title;
    std::size_t row;
};

/// The ok rows that compete for one front.
struct Group {
    /// "op=mul m=163 technology=sky130"
    std::string label;
    std::int64_t points = 0;
    /// Those that meet the constraints.
    std::int64_t admitted = 0;
    /// Those whose constant_time keeps them off the front.
    std::int64_t wrongly_timed = 0;
    /// The best in each objective, and in their product.
    std::vector<Pick> picks;
    /// Rows, in the order of the first objective.
    std::vector<std::size_t> front;
};

/// The rows of one status.
struct Tally {
    std::int64_t count = 0;
    std::vector<std::size_t> first_rows;
};

/// What one pass over a sweep's records finds. It keeps a few numbers of each, never the record.
struct Survey {
    /// Of the CSV files.
    std::vector<Column> columns;
    /// In the order of their first rows.
    std::vector<Group> groups;
    std::vector<bool> on_front;
    std::map<Status, Tally> tallies;

    std::int64_t count(Status status) const {
        return tallies.contains(status) ? tallies.at(status).count : 0;
    }
};

Survey survey_rows(Store& store, std::span<const Digest> rows, const Goals& goals);

}  // namespace gfsim::explore
