#include "explore/goals/goals_text.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {
namespace {

std::string read_measure(Goals& goals, const JsonNode& place, const std::string& text) {
    return place.blaming([&] { return goals.add_measure(text, goal_names(true)); });
}

void read_objectives(const JsonNode& node, Goals& goals) {
    goals.objectives.clear();
    if (node.is(JsonNode::Kind::object)) {
        for (const JsonNode& member : node.members()) {
            const std::string direction = boost::to_lower_copy(member.text());
            if (direction != "min" && direction != "max")
                member.refuse(unknown_name("direction", member.text(), {"min", "max"}));
            goals.objectives.push_back(
                {read_measure(goals, member, member.key()), direction == "max"});
        }
    } else {
        for (const JsonNode* item : node.distinct_items())
            goals.objectives.push_back(
                Objective::as_usual(read_measure(goals, *item, item->text())));
    }
    if (goals.objectives.empty()) node.refuse("at least one objective is required");
}

TimingGoal parse_timing(std::string_view text) {
    const std::string word = boost::to_lower_copy(std::string(trim(text)));
    if (word == "true" || word == "1") return TimingGoal::constant;
    if (word == "false" || word == "0") return TimingGoal::varying;
    if (word == "any") return TimingGoal::any;
    throw BadInput(fmt::format("constant_time can be true, false or any, not {}", quote(text)));
}

TimingGoal read_timing(const JsonNode& node) {
    const bool is_word = !node.is(JsonNode::Kind::object) && !node.is(JsonNode::Kind::list);
    const std::string text = is_word ? node.text() : node.to_json_text();
    return node.blaming([&] { return parse_timing(text); });
}

Constraint read_constraint(const JsonNode& bounds, Goals& goals) {
    Constraint constraint{read_measure(goals, bounds, bounds.key())};
    if (!bounds.is(JsonNode::Kind::object) || bounds.members().empty()) {
        bounds.refuse(R"(expected bounds, such as {"max": 100} or {"min": 1, "max": 100})");
    }
    bounds.allow_only({"min", "max"});
    if (const JsonNode* min = bounds.find("min")) constraint.min = min->number();
    if (const JsonNode* max = bounds.find("max")) constraint.max = max->number();
    if (!constraint.min && !constraint.max) bounds.refuse("min or max is required");
    if (constraint.max && constraint.min > constraint.max) bounds.refuse("min is more than max");
    return constraint;
}

std::vector<std::string> read_group_by(const JsonNode& list) {
    const std::vector<std::string> known = goal_names(false);
    std::vector<std::string> names;
    for (const JsonNode* item : list.distinct_items()) {
        if (std::ranges::count(known, item->text()) == 0)
            item->refuse(unknown_name("field", item->text(), known));
        names.push_back(item->text());
    }
    return names;
}

/// The last of < > = that is outside brackets, where an expression has its own.
std::size_t find_comparison(std::string_view text) {
    const std::size_t last = text.find_last_of("<>=]");
    if (last == text.npos || text[last] == ']') return text.npos;
    return text.find_last_not_of("<>=", last) + 1;
}

}  // namespace

Goals read_goals(const JsonNode& object) {
    Goals goals;
    if (const JsonNode* metrics = object.find("metrics")) {
        for (const JsonNode& member : metrics->members()) {
            const Metric metric{member.key(), member.text()};
            member.blaming([&] { goals.add_metric(metric, goal_names(true)); });
        }
    }
    if (const JsonNode* objectives = object.find("objectives")) read_objectives(*objectives, goals);
    if (const JsonNode* constraints = object.find("constraints")) {
        for (const JsonNode& member : constraints->members()) {
            if (member.key() == "constant_time") {
                goals.timing = read_timing(member);
            } else {
                goals.constraints.push_back(read_constraint(member, goals));
            }
        }
    }
    if (const JsonNode* group_by = object.find("group_by"))
        goals.group_by = read_group_by(*group_by);
    return goals;
}

Json goals_json(const Goals& goals) {
    Json names;
    Json directions;
    bool are_usual = true;
    for (const Objective& objective : goals.objectives) {
        names.push_back(objective.name);
        directions[objective.name] = objective.is_maximised ? "max" : "min";
        are_usual = are_usual && objective == Objective::as_usual(objective.name);
    }
    Json json{{"objectives", are_usual ? names : directions},
              {"constraints", Json::object()},
              {"group_by", goals.group_by},
              {"split_by", goals.split_by}};
    for (const auto& [field, min, max] : goals.constraints) {
        if (min) json["constraints"][field]["min"] = json_number(*min);
        if (max) json["constraints"][field]["max"] = json_number(*max);
    }
    if (goals.timing != TimingGoal::constant_if_secret) {
        json["constraints"]["constant_time"] = goals.timing == TimingGoal::any
                                                   ? Json("any")
                                                   : Json(goals.timing == TimingGoal::constant);
    }
    for (const auto& [name, expression] : goals.metrics) json["metrics"][name] = expression;
    return json;
}

void add_condition(Goals& goals, const std::string& text, const std::vector<std::string>& known) {
    const std::size_t begin = find_comparison(text);
    const std::size_t end = text.find_first_not_of("<>=", begin);
    const std::string sign = begin == text.npos ? "" : text.substr(begin, end - begin);
    const std::vector<std::string> signs{"<=", ">=", "=", "==", "<", ">"};
    if (begin == 0 || end == text.npos || std::ranges::count(signs, sign) == 0) {
        throw BadInput(fmt::format(
            "{} is not FIELD<=X, FIELD>=X or FIELD=X; a shell needs it in quotes", quote(text)));
    }
    if (trim(std::string_view(text).substr(0, begin)) == "constant_time") {
        const TimingGoal timing = parse_timing(text.substr(sign[0] == '=' ? end : begin));
        if (goals.timing != TimingGoal::constant_if_secret && goals.timing != timing)
            throw BadInput("no constant_time can meet all its conditions");
        goals.timing = timing;
        return;
    }
    if (find_comparison(std::string_view(text).substr(0, begin)) != text.npos)
        throw BadInput(
            fmt::format("{} is several conditions; give each its own --where", quote(text)));
    const std::string field = goals.add_measure(text.substr(0, begin), known);
    const std::optional<double> number = parse_number(text.substr(end));
    if (!number)
        throw BadInput(fmt::format("{}: {} is not a number", quote(text), quote(text.substr(end))));

    auto constraint = std::ranges::find(goals.constraints, field, &Constraint::field);
    if (constraint == goals.constraints.end())
        constraint = goals.constraints.insert(constraint, {field});
    const double bound = sign == "<"   ? std::nextafter(*number, -HUGE_VAL)
                         : sign == ">" ? std::nextafter(*number, HUGE_VAL)
                                       : *number;
    auto& [name, min, max] = *constraint;
    if (sign[0] != '<') min = std::max(bound, min.value_or(bound));
    if (sign[0] != '>') max = std::min(bound, max.value_or(bound));
    if (max && min > max) throw BadInput(fmt::format("no {} can meet all its conditions", field));
}

std::string condition_text(const Constraint& constraint) {
    const auto& [field, min, max] = constraint;
    const auto bound = [](std::string_view sign, const std::optional<double>& value) {
        return value ? fmt::format(" {}{} {:.12g}", sign, rounded(*value) == *value ? "=" : "",
                                   *value)
                     : "";
    };
    if (min == max) return field + bound("", min);
    return field + bound(">", min) + (min && max ? " and" : "") + bound("<", max);
}

}  // namespace gfsim::explore
