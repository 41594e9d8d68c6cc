#pragma once

#include <string>
#include <string_view>

#include "explore/import/module.hpp"

namespace gfsim::explore {

/// Reads a straight-line program in the format of NIST's circuit list. Each input and output is a
/// port of one bit. Throws BadInput, with `source_name` and the line.
Module read_straight_line(std::string_view bytes, const std::string& source_name);

}  // namespace gfsim::explore
