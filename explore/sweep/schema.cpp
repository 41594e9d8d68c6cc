#include "explore/sweep/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "explore/goals/goals_text.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/fields.hpp"
#include "explore/search/question.hpp"
#include "explore/sweep/config.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

/// What is not made from the program's own declarations.
constexpr const char* skeleton = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "gfsim sweep",
  "type": "object", "anyOf": [{"required": ["designs"]}, {"required": ["search"]}], "additionalProperties": false,
  "properties": {
    "$schema": {},
    "name": {"type": ["string", "number", "boolean", "null"], "description": "Title of the summary and the report"},
    "description": {"description": "A note for readers of this file"},
    "technology": {"description": "A shipped technology or a file, or a list of them"},
    "designs": {"description": "Each entry is the cross product of its values"},
    "search": {"description": "Each combination of an entry's values is a question, whose best designs gfsim looks for"},
    "metrics": {"type": ["object", "null"], "additionalProperties": {"type": ["string", "number"]}, "description": "Expressions by name, each of which becomes a column"},
    "objectives": {"description": "Names, of which throughput and frequency are maximised; or min or max for each"},
    "constraints": {"type": ["object", "null"], "additionalProperties": {"$ref": "#/definitions/bounds"},
                    "description": "Bounds that a point must meet to be on a front"},
    "quoted": {"description": "Figures from papers or data sheets, which the report draws beside the measured ones"},
    "group_by": {"description": "Each group of points has its own front"},
    "vectors": {"description": "Random operations to check at each point"},
    "seed": {"description": "Seed of the random operands"},
    "energy": {"description": "Estimate energy_pj even if it is not a goal"},
    "synthesize": {"description": "The points to synthesise"},
    "liberty": {"type": ["string", "array", "object", "null"], "items": {"type": "string"}, "minItems": 1,
                "additionalProperties": {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1},
                "description": "The Liberty file or files for synthesis, or those of each technology by name"},
    "limits": {"type": ["object", "null"], "additionalProperties": false, "description": "For each point",
               "properties": {"seconds": {"$ref": "#/definitions/positive"}}}
  },
  "dependencies": {"liberty": {"anyOf": [{"required": ["synthesize"]}, {"properties": {"liberty": {"type": "null"}}}]}},
  "definitions": {
    "design": {"type": "object", "required": ["arch"]},
    "design_file": {"type": "string", "pattern": "/|\\.[jJ][sS][oO][nN]\\s*$"},
    "imports": {"description": "An entry with a design file, whose keys a schema cannot know",
                "not": {"additionalProperties": {"not": {"anyOf": [{"$ref": "#/definitions/design_file"},
                        {"type": "array", "contains": {"$ref": "#/definitions/design_file"}}]}}}},
    "number": {"type": ["number", "string", "null"], "pattern": "^\\s*-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\s*$"},
    "positive": {"allOf": [{"$ref": "#/definitions/number"}, {"exclusiveMinimum": 0, "pattern": "^[^-]*[1-9]"}]},
    "bounds": {"type": "object", "minProperties": 1, "additionalProperties": false,
               "properties": {"min": {"$ref": "#/definitions/number"}, "max": {"$ref": "#/definitions/number"}}},
    "element": {"type": ["string", "integer"], "minimum": 0, "maximum": 9},
    "polynomial": {"type": ["string", "integer", "array"], "minItems": 1, "items": {"type": ["integer", "string"], "minimum": 0}}
  }
})";

const Json null_value{{"type", "null"}};
const Json field_degree{{"const", "m"}};

Json definition(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

Json any_of(const std::vector<Json>& forms) {
    return {{"anyOf", forms}};
}

Json one_or_more(const Json& form, int least_items = 1) {
    return any_of({form, {{"type", "array"}, {"minItems", least_items}, {"items", form}}});
}

Json text_matching(const std::string& pattern) {
    return {{"type", "string"}, {"pattern", fmt::format(R"(^\s*({})\s*$)", pattern)}};
}

/// Any case; and for the values of a choice, any separators.
Json spelled(const std::vector<std::string>& names, bool is_choice = false) {
    std::vector<std::string> patterns;
    for (const std::string& name : names) {
        std::string& pattern = patterns.emplace_back();
        for (const unsigned char letter : name) {
            if (std::isalnum(letter) != 0) {
                pattern += fmt::format("[{:c}{:c}]", std::tolower(letter), std::toupper(letter));
                if (is_choice) pattern += "[-_ \u2010\u2011\u2013]*";
            } else if (!is_choice || std::string_view("-_ ").find(letter) == std::string::npos) {
                pattern +=
                    letter < 0x80 ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
            }
        }
    }
    return any_of({{{"enum", names}}, text_matching(fmt::format("{}", fmt::join(patterns, "|")))});
}

/// The pattern of the whole numbers from 0 to `greatest`: those with fewer digits, and those that
/// begin like it and go on with a smaller digit.
Json digits_up_to(std::int64_t greatest) {
    const std::string digits = std::to_string(greatest);
    std::string pattern = digits;
    if (digits.size() > 1) pattern += fmt::format(R"(|\d{{1,{}}})", digits.size() - 1);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (digits[i] == '0') continue;
        pattern += fmt::format(R"(|{}[0-{:c}]\d{{{}}})", digits.substr(0, i), digits[i] - 1,
                               digits.size() - i - 1);
    }
    return text_matching(fmt::format(R"(0*({})(\.0*)?)", pattern));
}

/// As a number, or in quotes.
Json whole_number(std::int64_t least, std::int64_t greatest) {
    Json quoted = least < 0 ? text_matching(R"(-?\d+(\.0*)?)") : digits_up_to(greatest);
    if (least > 0) quoted["not"] = digits_up_to(least - 1);
    return any_of({{{"type", "integer"}, {"minimum", least}, {"maximum", greatest}}, quoted});
}

Json power_of_two(std::int64_t least, std::int64_t greatest) {
    std::vector<std::int64_t> powers;
    for (std::int64_t power = 1; power <= greatest; power *= 2) {
        if (power >= least) powers.push_back(power);
    }
    return any_of({{{"enum", powers}},
                   text_matching(fmt::format(R"(0*({})(\.0*)?)", fmt::join(powers, "|")))});
}

Json range_from(const Json& first) {
    constexpr std::int64_t greatest = std::numeric_limits<int>::max();
    return {{"type", "object"},
            {"description", "Includes both ends"},
            {"required", Json::array({"from", "to"})},
            {"not", {{"required", Json::array({"step", "times"})}}},
            {"additionalProperties", false},
            {"properties",
             {{"from", first},
              {"to", any_of({whole_number(-greatest, greatest), field_degree})},
              {"step", whole_number(1, greatest)},
              {"times", whole_number(2, greatest)}}}};
}

std::vector<std::string> names_of(const std::vector<const arch::Architecture*>& architectures) {
    std::vector<std::string> names;
    names.reserve(architectures.size());
    for (const arch::Architecture* architecture : architectures)
        names.push_back(architecture->name);
    return names;
}

Json form_of(const arch::Parameter& parameter) {
    using enum arch::Parameter::Kind;
    switch (parameter.kind) {
    case integer: {
        const auto number = parameter.is_power_of_two ? power_of_two : whole_number;
        Json range = range_from(number(parameter.least, parameter.greatest));
        // With a step of 1, a range takes every value up to its end.
        range["anyOf"] = {
            {{"required", {"step"}}},
            {{"required", {"times"}}},
            {{"properties",
              {{"to", any_of({number(parameter.least, parameter.greatest), field_degree})}}}}};
        return any_of({number(parameter.least, parameter.greatest), range});
    }
    case real:
        return any_of({definition("positive"), range_from(whole_number(1, parameter.greatest))});
    case flag:
        return any_of({{{"enum", {true, false, 0, 1}}}, spelled({"true", "false", "0", "1"})});
    case choice:
        return spelled(parameter.choices, true);
    case modulus:
        return definition("polynomial");
    case element:
        return definition("element");
    case unit:
        break;
    }
    return definition("architecture");
}

/// An entry that names one of these architectures.
Json naming(const std::vector<const arch::Architecture*>& architectures) {
    const Json name = spelled(names_of(architectures));
    return {{"properties", {{"arch", any_of({name, {{"type", "array"}, {"contains", name}}})}}}};
}

Json giving(const std::string& key) {
    return {{"required", {key}}, {"properties", {{key, {{"not", null_value}}}}}};
}

/// The keys that an architecture cannot do without.
void add_requirements(const arch::Architecture& architecture, Json& design) {
    for (const arch::Parameter& parameter : architecture.parameters) {
        std::vector<Json> ways;
        if (parameter.default_text.empty() && !parameter.default_value && !parameter.applies)
            ways.push_back(giving(parameter.name));
        for (const std::string& key : parameter.follows_from) {
            if (architecture.find_parameter(key) != nullptr) ways.push_back(giving(key));
        }
        if (ways.empty()) continue;
        design["allOf"].push_back({{"if", naming({&architecture})}, {"then", any_of(ways)}});
    }
}

/// Architectures that share a key may give it different values and meanings.
void add_keys(Json& design) {
    struct Key {
        std::vector<const arch::Architecture*> owners;
        std::vector<Json> forms{null_value};
        std::set<std::string> meanings;
    };
    std::map<std::string, Key> keys;
    for (const arch::Architecture* architecture : arch::architectures()) {
        add_requirements(*architecture, design);
        for (const auto& [name, parameter] : arch::known_keys(*architecture)) {
            Key& key = keys[name];
            key.owners.push_back(architecture);
            key.meanings.insert(parameter->help);
            const Json form = form_of(*parameter);
            if (std::ranges::count(key.forms, form) == 0) key.forms.push_back(form);
        }
    }
    design["properties"]["arch"] = one_or_more(definition("architecture"));
    for (const auto& [name, key] : keys) {
        design["properties"][name] = one_or_more(any_of(key.forms));
        design["properties"][name]["description"] =
            fmt::format("{}", fmt::join(key.meanings, "; or "));
        design["else"]["dependencies"][name] = naming(key.owners);
    }
}

void close_keys(Json& entry) {
    entry["if"] = definition("imports");
    entry["else"]["additionalProperties"] = false;
    for (const auto& key : entry["properties"].items())
        entry["else"]["properties"][key.key()] = true;
}

void add_goals(Json& json) {
    // Which names a config's metrics have is more than a schema can see.
    const Json name{{"enum", goal_names(true)}};
    const Json expression{{"type", "string"}, {"pattern", R"([-+*/^(\[]|^(phases|utilization)\.)"}};
    const auto goals_of = [](const Json& measure) {
        const Json directions{{"type", "object"},
                              {"minProperties", 1},
                              {"propertyNames", measure},
                              {"additionalProperties", spelled({"min", "max"})}};
        return Json{{"properties",
                     {{"objectives", any_of({null_value, one_or_more(measure), directions})},
                      {"constraints",
                       {{"propertyNames", any_of({measure, {{"const", "constant_time"}}})}}}}}};
    };
    json["properties"]["constraints"]["properties"]["constant_time"] = any_of(
        {{{"type", "boolean"}}, {{"enum", {0, 1, "0", "1"}}}, spelled({"true", "false", "any"})});
    json["if"] = giving("metrics");
    json["then"] = goals_of({{"type", "string"}});
    json["else"] = goals_of(any_of({name, expression}));
}

void add_quoted(Json& json) {
    Json keys;
    for (const std::string& name : goal_names(true))
        keys[name] = {
            {"type", {"number", "string", "null"}}, {"minimum", 0}, {"pattern", R"(^\s*[\d.])"}};
    for (const std::string& name : quoted_text_keys())
        keys[name] = {{"type", {"string", "number", "null"}}};
    Json entry{{"type", "object"}, {"properties", keys}};
    json["definitions"]["quoted"] = entry;
    entry["properties"]["points"] = one_or_more(definition("quoted"), 0);
    entry["anyOf"] = {giving("name"), giving("points")};
    json["properties"]["quoted"].update(any_of({null_value, one_or_more(entry, 0)}));

    // Without metrics, every key is known.
    std::vector<std::string> names{"points"};
    for (const auto& key : keys.items()) names.push_back(key.key());
    const Json known{{"propertyNames", {{"enum", names}}}};
    Json outer = known;
    outer["properties"]["points"] = known;
    outer["properties"]["points"]["items"] = known;
    json["else"]["properties"]["quoted"] = outer;
    json["else"]["properties"]["quoted"]["items"] = outer;
}

Json search_from(const Json& design) {
    Json search{{"type", "object"}, {"properties", design["properties"]}};
    std::set<std::string> operations;
    for (const arch::Architecture* architecture : arch::architectures())
        operations.insert(architecture->op);
    search["properties"]["op"] = one_or_more(spelled({operations.begin(), operations.end()}));
    search["properties"]["points"] = any_of({null_value, whole_number(1, max_search_points)});
    search["anyOf"] = {giving("op"), giving("arch")};
    close_keys(search);
    return search;
}

}  // namespace

Json config_schema() {
    Json json = Json::parse(skeleton);
    json["definitions"]["architecture"] =
        any_of({spelled(names_of(arch::architectures())), definition("design_file")});
    add_keys(json["definitions"]["design"]);
    close_keys(json["definitions"]["design"]);

    Json& keys = json["properties"];
    const auto optional = [&](Json& key, const Json& form) {
        key.update(any_of({null_value, form}));
    };
    keys["designs"].update(one_or_more(definition("design")));
    json["definitions"]["search"] = search_from(json["definitions"]["design"]);
    optional(keys["search"], one_or_more(definition("search")));
    optional(keys["technology"], one_or_more(any_of({spelled(shipped_names("technology")),
                                                     {{"type", "string"}, {"pattern", "[./]"}}})));

    optional(keys["group_by"], one_or_more({{"enum", goal_names(false)}}, 0));
    optional(keys["vectors"], whole_number(1, max_vectors));
    optional(keys["seed"], whole_number(0, max_seed));
    optional(keys["energy"], any_of({{{"type", "boolean"}}, spelled({"true", "false"})}));
    optional(keys["synthesize"], spelled({"none", "pareto", "all"}));
    keys["limits"]["properties"]["memory_mb"] =
        any_of({null_value, whole_number(1, max_memory_mb)});

    keys["objectives"]["default"] = goals_json(Goals())["objectives"];
    keys["seed"]["default"] = default_seed;
    add_goals(json);
    add_quoted(json);
    return json;
}

Json fields_json() {
    Json json;
    for (const Field& field : result_fields()) {
        json["fields"].push_back({{"name", field.name},
                                  {"label", field.label},
                                  {"type", name_of(field.type)},
                                  {"unit", field.unit},
                                  {"meaning", field.meaning},
                                  {"estimated", field.is_estimated()},
                                  {"maximised", field.is(Field::maximised)}});
    }
    std::vector<std::string> split_by;
    for (const arch::Architecture* architecture : arch::architectures())
        add_defining_keys(*architecture, split_by);
    for (const TechnologyKind& kind : technology_kinds())
        json["objectives"][kind.name] = {kind.size_field, kind.time_field};
    json["group_by"] = Goals().group_by;
    json["split_by"] = split_by;
    std::set<std::string> secret_operations;
    for (const arch::Architecture* architecture : arch::architectures()) {
        if (!models::find_operation(architecture->op).secret_inputs.empty())
            secret_operations.insert(architecture->op);
    }
    json["secret_operations"] = secret_operations;
    return json;
}

}  // namespace gfsim::explore
