#include "explore/sweep/goals.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "arch/design.hpp"
#include "base/text.hpp"
#include "explore/io/json_input.hpp"
#include "explore/point/fields.hpp"

namespace gfsim::explore {
namespace {

void add_once(std::vector<std::string>& names, std::string_view name) {
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
}

void require_among(const std::vector<std::string>& known, std::string_view kind,
                   const std::string& name, const JsonNode& place) {
    if (std::ranges::count(known, name) == 0) place.refuse(unknown_name(kind, name, known));
}

std::vector<std::string> read_names(const JsonNode& list, std::string_view kind,
                                    const std::vector<std::string>& known) {
    std::vector<std::string> names;
    for (const JsonNode* item : list.distinct_items()) {
        require_among(known, kind, item->text(), *item);
        add_once(names, item->text());
    }
    return names;
}

Constraint read_constraint(const JsonNode& bounds) {
    require_among(goal_names(true), "numeric field", bounds.key(), bounds);
    if (!bounds.is(JsonNode::Kind::object) || bounds.members().empty()) {
        bounds.refuse(R"(expected bounds, such as {"max": 100} or {"min": 1, "max": 100})");
    }
    bounds.allow_only({"min", "max"});
    Constraint constraint{bounds.key()};
    if (const JsonNode* min = bounds.find("min")) constraint.min = min->number();
    if (const JsonNode* max = bounds.find("max")) constraint.max = max->number();
    if (!constraint.min && !constraint.max) bounds.refuse("min or max is required");
    if (constraint.max && constraint.min > constraint.max) bounds.refuse("min is more than max");
    return constraint;
}

}  // namespace

bool Goals::names(std::string_view field) const {
    return std::ranges::count(objectives, field) > 0 ||
           std::ranges::count(constraints, field, &Constraint::field) > 0;
}

bool Goals::admit(const Record& record) const {
    const auto is_met = [&](const Constraint& constraint) {
        const std::optional<double> value = record.number(constraint.field);
        return value && *value >= constraint.min.value_or(*value) &&
               *value <= constraint.max.value_or(*value);
    };
    return record.status() == Status::ok && std::ranges::all_of(constraints, is_met);
}

std::vector<std::string> Goals::objectives_for(const TechnologyKind& kind) const {
    const TechnologyKind& usual = technology_kinds().front();
    const bool are_replaced = kind.name != usual.name &&
                              std::ranges::is_permutation(objectives, usual.default_objectives()) &&
                              std::ranges::count(group_by, "technology") > 0;
    return are_replaced ? kind.default_objectives() : objectives;
}

std::vector<double> Goals::costs(const Record& record) const {
    std::vector<double> costs;
    for (const std::string& objective : objectives_for(kind_of(record))) {
        const std::optional<double> value = record.number(objective);
        if (!value) return {};
        const Field* field = find_field(objective);
        costs.push_back(field != nullptr && field->is(Field::maximised) ? -*value : *value);
    }
    return costs;
}

Json Goals::to_json() const {
    Json bounds = Json::object();
    for (const auto& [field, min, max] : constraints) {
        if (min) bounds[field]["min"] = json_number(*min);
        if (max) bounds[field]["max"] = json_number(*max);
    }
    return {{"objectives", objectives},
            {"constraints", bounds},
            {"group_by", group_by},
            {"split_by", split_by}};
}

std::vector<std::string> goal_names(bool numbers_only) {
    std::vector<std::string> names;
    for (const Field& field : result_fields()) {
        if (!numbers_only || field.type != FieldType::text) names.emplace_back(field.name);
    }
    for (const arch::Architecture* architecture : arch::architectures()) {
        for (const auto& [key, parameter] : arch::known_keys(*architecture)) {
            if (!numbers_only || parameter->is_number()) {
                add_once(names, key);
            }
        }
    }
    if (!numbers_only) {
        for (const std::string& name : Goals().group_by) add_once(names, name);
    }
    return names;
}

Goals read_goals(const JsonNode& object) {
    Goals goals;
    if (const JsonNode* objectives = object.find("objectives")) {
        goals.objectives = read_names(*objectives, "numeric field", goal_names(true));
        if (goals.objectives.empty()) objectives->refuse("at least one objective is required");
    }
    if (const JsonNode* constraints = object.find("constraints")) {
        for (const JsonNode& bounds : constraints->members()) {
            goals.constraints.push_back(read_constraint(bounds));
        }
    }
    if (const JsonNode* group_by = object.find("group_by")) {
        goals.group_by = read_names(*group_by, "field", goal_names(false));
    }
    return goals;
}

}  // namespace gfsim::explore
