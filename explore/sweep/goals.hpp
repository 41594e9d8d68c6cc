#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/io/json_output.hpp"
#include "explore/point/record.hpp"
#include "explore/technology/technology.hpp"

namespace gfsim::explore {

class JsonNode;

/// Both ends are allowed.
struct Constraint {
    std::string field;
    std::optional<double> min;
    std::optional<double> max;
};

/// What decides the fronts. Each name is a result field or a parameter.
struct Goals {
    std::vector<std::string> objectives = technology_kinds().front().default_objectives();
    std::vector<Constraint> constraints;
    std::vector<std::string> group_by{"op", "m", "curve", "technology"};

    /// A group is split by those of these that have several values in it.
    std::vector<std::string> split_by;

    /// Whether the field is an objective or has a constraint.
    bool names(std::string_view field) const;
    /// Whether the record is ok and meets every constraint. A field that it lacks meets none.
    bool admit(const Record& record) const;
    /// The default objectives, in any order, stand for those of each kind that has fronts of its
    /// own.
    std::vector<std::string> objectives_for(const TechnologyKind& kind) const;
    /// Those of the record's kind, negated where more is better. Empty if the record lacks one.
    std::vector<double> costs(const Record& record) const;

    /// As a config has them.
    Json to_json() const;
};

/// The result fields, and the parameters of every architecture, that goals may name.
std::vector<std::string> goal_names(bool numbers_only);

/// From the keys objectives, constraints and group_by of an object, where it has them.
Goals read_goals(const JsonNode& object);

}  // namespace gfsim::explore
