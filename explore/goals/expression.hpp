#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explore/io/json_output.hpp"

// The arithmetic in which a goal or a published table says what to measure, such as
// "latency_cycles * core_xor_levels". Everything here throws BadInput for a mistake in it.

namespace gfsim::explore {

/// The steps of a name: "trace[n=1].S_A" is trace, n=1 and S_A.
using Path = std::vector<std::string>;

/// Checks the syntax, and returns the names that the expression uses.
std::vector<Path> paths_in(std::string_view expression);

Json evaluate_expression(std::string_view expression,
                         const std::function<Json(const Path&)>& look_up);

/// As a goal takes it: a comparison is 1 or 0, and there is no value if something in it has none.
/// Its syntax must have been checked.
std::optional<double> number_from(std::string_view expression,
                                  const std::function<Json(const Path&)>& look_up);

/// A step is a key of an object, a place in a list counted from 1, or "key=value,..." for the first
/// item of a list that has those members. A value that ends in * is a prefix, and the numbers of
/// all items that fit are added up. A record's parameters need no "params" in front.
Json follow_path(const Json& record, const Path& path);

}  // namespace gfsim::explore
