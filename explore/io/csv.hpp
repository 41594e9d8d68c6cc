#pragma once

#include <string>
#include <variant>
#include <vector>

namespace gfsim::explore {

/// One value of a table: nothing, a number or text. Counts are whole numbers, below 2^53.
using Cell = std::variant<std::monostate, double, std::string>;

/// Empty for nothing. A number gets the fewest digits that read back as the same.
std::string to_text(const Cell& cell);

/// One line of a CSV file, with its end. Text that a spreadsheet would take for a formula gets an
/// apostrophe in front.
std::string csv_line(const std::vector<Cell>& cells);

}  // namespace gfsim::explore
