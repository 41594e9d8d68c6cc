#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "explore/synthesis/liberty/cells.hpp"

namespace gfsim::explore::liberty {

/// An identifier that no tool can take for anything else: other characters become `_`.
std::string plain_name(std::string_view name);

/// A Liberty file of these cells, in ns and pF, in the one form that Yosys, ABC and OpenSTA all
/// read alike. It has no defaults, conditions, power or wire loads.
std::string plain_copy(std::string_view name, const std::vector<const Cell*>& cells,
                       double supply_v);

}  // namespace gfsim::explore::liberty
