#include "explore/goals/goals.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "arch/design.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/goals/expression.hpp"
#include "explore/point/fields.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

void add_once(std::vector<std::string>& names, std::string_view name) {
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
}

/// What records, frames and reports have beside the fields and the parameters.
constexpr std::array reserved_names{
    "arguments", "best_at_digit", "blocks", "command", "design",   "latency_range", "notes",
    "params",    "pareto",        "phases", "picks",   "standing", "sweep_goals",   "utilization"};

/// Of a stored record, beside its fields and parameters.
bool is_detail(const Path& path) {
    return path.size() > 1 &&
           (path[0] == "blocks" || path[0] == "phases" || path[0] == "utilization");
}

}  // namespace

Objective Objective::as_usual(const std::string& name) {
    const Field* field = find_field(name);
    return {name, field != nullptr && field->is(Field::maximised)};
}

double Constraint::miss(double value) const {
    const double bound = std::clamp(value, min.value_or(-HUGE_VAL), max.value_or(HUGE_VAL));
    return std::abs(value - bound) / (bound == 0 ? 1 : std::abs(bound));
}

std::vector<Objective> default_objectives(const TechnologyKind& kind) {
    return {{kind.size_field}, {kind.time_field}};
}

void Goals::add_metric(const Metric& metric, const std::vector<std::string>& known) {
    std::vector<std::string> names = known;
    for (const Metric& earlier : metrics) names.push_back(earlier.name);
    for (const Path& path : paths_in(metric.expression)) {
        const std::string name = boost::join(path, ".");
        if (!is_detail(path) && std::ranges::count(names, name) == 0)
            throw BadInput(unknown_name("numeric field", name, names));
    }
    if (metric.name != metric.expression && !is_identifier(metric.name))
        throw BadInput("a metric's name is letters, digits and _, with no digit first");
    if (std::ranges::count(goal_names(false), metric.name) +
            std::ranges::count(reserved_names, metric.name) >
        0)
        throw BadInput(fmt::format("{} is already the name of a column", quote(metric.name)));
    metrics.push_back(metric);
}

std::string Goals::add_measure(const std::string& text, const std::vector<std::string>& known) {
    std::string name(trim(text));
    if (std::ranges::count(known, name) + std::ranges::count(metrics, name, &Metric::name) == 0)
        add_metric({name, name}, known);
    return name;
}

bool Goals::is_parameter(const std::string& name) const {
    return find_field(name) == nullptr && std::ranges::count(metrics, name, &Metric::name) == 0;
}

std::optional<double> Goals::value(const Record& record, const std::string& name) const {
    const auto metric = std::ranges::find(metrics, name, &Metric::name);
    if (metric == metrics.end()) return number_of(record, name);
    const auto look_up = [&](const Path& path) {
        if (is_detail(path)) return follow_path(record.to_json(), path);
        const std::optional<double> number = value(record, boost::join(path, "."));
        return number ? Json(*number) : Json();
    };
    return number_from(metric->expression, look_up);
}

bool Goals::names(std::string_view field) const {
    const auto uses_it = [&](const Metric& metric) {
        return std::ranges::count(paths_in(metric.expression), Path{std::string(field)}) > 0;
    };
    return std::ranges::count(objectives, field, &Objective::name) > 0 ||
           std::ranges::count(constraints, field, &Constraint::field) > 0 ||
           std::ranges::any_of(metrics, uses_it);
}

bool Goals::names_an_energy() const {
    return std::ranges::any_of(result_fields(), [&](const Field& field) {
        return field.is(Field::of_energy) && names(field.name);
    });
}

std::optional<bool> Goals::required_timing(std::string_view operation) const {
    if (timing == TimingGoal::constant || timing == TimingGoal::varying)
        return timing == TimingGoal::constant;
    if (timing == TimingGoal::any || models::find_operation(operation).secret_inputs.empty())
        return std::nullopt;
    return true;
}

bool Goals::admit_timing(const Record& record) const {
    const std::optional<bool> required = required_timing(record.text("op"));
    return !required || record.text("constant_time") == (*required ? "true" : "false");
}

bool Goals::admit(const Record& record) const {
    const auto is_met = [&](const Constraint& constraint) {
        const std::optional<double> number = value(record, constraint.field);
        return number && constraint.miss(*number) == 0;
    };
    return record.status() == Status::ok && admit_timing(record) &&
           std::ranges::all_of(constraints, is_met);
}

std::vector<Objective> Goals::objectives_for(const TechnologyKind& kind) const {
    const TechnologyKind& usual = technology_kinds().front();
    const bool are_replaced = kind.name != usual.name &&
                              std::ranges::is_permutation(objectives, default_objectives(usual)) &&
                              std::ranges::count(group_by, "technology") > 0;
    return are_replaced ? default_objectives(kind) : objectives;
}

std::vector<double> Goals::costs(const Record& record) const {
    std::vector<double> costs;
    for (const auto& [name, is_maximised] : objectives_for(kind_of(record))) {
        const std::optional<double> number = value(record, name);
        if (!number) return {};
        costs.push_back(is_maximised ? -*number : *number);
    }
    return costs;
}

std::optional<double> number_of(const Record& record, const std::string& name) {
    const std::optional<double> number = record.number(name);
    return !number && name == "stages" ? 1 : number;
}

std::vector<std::string> goal_names(bool numbers_only,
                                    const std::vector<const arch::Architecture*>& architectures) {
    std::vector<std::string> names;
    for (const Field& field : result_fields()) {
        if (!numbers_only || field.type <= FieldType::real) names.emplace_back(field.name);
    }
    for (const arch::Architecture* architecture : architectures) {
        for (const auto& [key, parameter] : arch::known_keys(*architecture)) {
            if (!numbers_only || parameter->is_number()) add_once(names, key);
        }
    }
    if (!numbers_only) {
        for (const std::string& name : Goals().group_by) add_once(names, name);
    }
    return names;
}

std::string names_text(const std::vector<Objective>& objectives) {
    std::vector<std::string> names(objectives.size());
    std::ranges::transform(objectives, names.begin(), &Objective::name);
    return boost::join(names, " and ");
}

}  // namespace gfsim::explore
