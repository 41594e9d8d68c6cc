#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "explore/published/comparison.hpp"

namespace gfsim::explore {

/// Table by table, and then the findings and the count of each verdict.
std::string comparison_text(const std::vector<ComparedCell>& rows);

/// A list with one flat object for each cell.
Json comparison_json(const std::vector<ComparedCell>& rows);

/// That list as a table.
std::string comparison_csv(const Json& rows);

/// How those two are told from a user's files, which may well have a column 'paper' too.
FileKind comparison_json_file();
FileKind comparison_csv_file();

}  // namespace gfsim::explore
