#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/architecture.hpp"
#include "explore/point/record.hpp"
#include "explore/technology/technology.hpp"

namespace gfsim::explore {

/// A figure of the user's own. One that was given no name is named by its expression.
struct Metric {
    std::string name;
    std::string expression;
};

struct Objective {
    std::string name;
    bool is_maximised = false;

    /// Throughput and frequency are maximised, and all else is minimised.
    static Objective as_usual(const std::string& name);
    friend bool operator==(const Objective&, const Objective&) = default;
};

/// Both ends are allowed.
struct Constraint {
    std::string field;
    std::optional<double> min;
    std::optional<double> max;

    /// By how much of the bound the value misses it; 0 if it does not.
    double miss(double value) const;
};

std::vector<Objective> default_objectives(const TechnologyKind& kind);

/// The condition on the field constant_time, which is no number and so no Constraint.
enum class TimingGoal { constant_if_secret, constant, varying, any };

/// What decides the fronts. Each name is a result field, a parameter or a metric.
struct Goals {
    std::vector<Metric> metrics;
    std::vector<Objective> objectives = default_objectives(technology_kinds().front());
    std::vector<Constraint> constraints;
    TimingGoal timing = TimingGoal::constant_if_secret;
    std::vector<std::string> group_by{"op", "m", "curve", "technology"};

    /// A group is split by those of these that have several values in it.
    std::vector<std::string> split_by;

    /// Throws BadInput unless it has a new name, and uses only `known` names and earlier metrics.
    void add_metric(const Metric& metric, const std::vector<std::string>& known);
    /// The name of what a user typed: one of `known`, a metric, or an expression, which becomes
    /// one.
    std::string add_measure(const std::string& text, const std::vector<std::string>& known);

    bool is_parameter(const std::string& name) const;
    /// Empty if the record lacks it, or something that it is computed from.
    std::optional<double> value(const Record& record, const std::string& name) const;
    /// Whether an objective, a constraint or a metric needs the field.
    bool names(std::string_view field) const;
    bool names_an_energy() const;
    /// The verdict that designs of the operation must have, if any.
    std::optional<bool> required_timing(std::string_view operation) const;
    bool admit_timing(const Record& record) const;
    /// Whether the record is ok and meets every condition. A field that it lacks meets none.
    bool admit(const Record& record) const;
    /// The default objectives, in any order, stand for those of each kind that has fronts of its
    /// own.
    std::vector<Objective> objectives_for(const TechnologyKind& kind) const;
    /// Those of the record's kind, negated where more is better. Empty if the record lacks one.
    std::vector<double> costs(const Record& record) const;
};

/// A field or a parameter. A design without `stages` has one.
std::optional<double> number_of(const Record& record, const std::string& name);

/// The result fields, and the parameters of these architectures, that goals may name.
std::vector<std::string> goal_names(
    bool numbers_only,
    const std::vector<const arch::Architecture*>& architectures = arch::architectures());

/// "area_ge and time_ns"
std::string names_text(const std::vector<Objective>& objectives);

}  // namespace gfsim::explore
