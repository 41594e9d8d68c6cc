#pragma once

#include <string>

#include "explore/point/record.hpp"

namespace gfsim::explore {

/// "21 cycles"; empty if the field does not apply.
std::string quantity(const Record& record, std::string_view field);

/// A measured record as a page for people, the way `gfsim run` prints it.
std::string record_text(const Record& record);

}  // namespace gfsim::explore
