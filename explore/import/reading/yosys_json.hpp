#pragma once

#include <functional>
#include <string>

#include "explore/import/module.hpp"

namespace gfsim::explore {

/// Reads what Yosys's write_json gives of one flat module of single-bit cells. `in_users_terms`
/// rewrites the paths in a text. Throws BadInput for a latch or another cell that is no gate.
Module read_yosys_json(const std::string& json,
                       const std::function<std::string(std::string)>& in_users_terms);

}  // namespace gfsim::explore
