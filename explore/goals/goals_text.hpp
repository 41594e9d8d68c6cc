// Goals as a config and the command line give them. All readers throw BadInput.
#pragma once

#include "explore/goals/goals.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {

class JsonNode;

/// From the keys metrics, objectives, constraints and group_by of an object, where it has them.
Goals read_goals(const JsonNode& object);
Json goals_json(const Goals& goals);

/// Adds a condition such as "time_ns<=12" to the constraints.
void add_condition(Goals& goals, const std::string& text, const std::vector<std::string>& known);
/// "time_ns <= 12"
std::string condition_text(const Constraint& constraint);

}  // namespace gfsim::explore
