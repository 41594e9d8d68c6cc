#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "explore/cli/command.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/sweep/config.hpp"

namespace gfsim::explore {
namespace {

/// What does not depend on the registry. schema() adds the rest.
constexpr const char* skeleton = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "gfsim sweep",
  "type": "object", "required": ["designs"], "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "name": {"type": "string", "description": "Title of the summary and the report"},
    "description": {"type": "string", "description": "A note for readers of this file"},
    "technology": {"description": "A shipped technology or a file, or a list of them"},
    "designs": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/design"},
                "description": "Each entry is the cross product of its values"},
    "objectives": {"type": "array", "minItems": 1,
                   "description": "Minimised, apart from throughput and frequency"},
    "constraints": {"type": "object", "additionalProperties": false,
                    "description": "Bounds that a point must meet to be on a front"},
    "group_by": {"type": "array", "description": "Each group of points has its own front"},
    "vectors": {"type": "integer", "minimum": 1, "description": "Random operations to check at each point"},
    "seed": {"type": "integer", "minimum": 0, "description": "Seed of the random operands"},
    "energy": {"type": "boolean", "description": "Estimate energy_pj even if it is not a goal"},
    "synthesize": {"enum": ["none", "pareto", "all"], "description": "The points to synthesise"},
    "liberty": {"type": ["string", "object"], "additionalProperties": {"type": "string"},
                "description": "The Liberty file for synthesis, or one for each technology by name"},
    "limits": {"type": "object", "additionalProperties": false, "description": "For each point",
               "properties": {"seconds": {"type": "number", "exclusiveMinimum": 0},
                              "memory_mb": {"type": "integer", "minimum": 1}}}
  },
  "definitions": {
    "design": {"type": "object", "required": ["arch"], "additionalProperties": false},
    "range": {"type": "object", "required": ["from", "to"], "additionalProperties": false,
              "not": {"required": ["step", "times"]}, "description": "Includes both ends",
              "properties": {"from": {"type": "integer"}, "to": {"type": "integer"},
                             "step": {"type": "integer", "minimum": 1},
                             "times": {"type": "integer", "minimum": 2}}},
    "bounds": {"type": "object", "minProperties": 1, "additionalProperties": false,
               "properties": {"min": {"type": "number"}, "max": {"type": "number"}}},
    "polynomial": {"anyOf": [{"type": "string"},
                             {"type": "array", "minItems": 2, "items": {"type": "integer", "minimum": 0}}]}
  }
})";

Json reference(const std::string& definition) {
    return {{"$ref", "#/definitions/" + definition}};
}

Json form_of(const arch::Parameter& parameter) {
    using Kind = arch::Parameter::Kind;
    if (parameter.kind == Kind::integer) {
        const Json number{
            {"type", "integer"}, {"minimum", parameter.least}, {"maximum", parameter.greatest}};
        return {{"anyOf", Json::array({number, reference("range")})}};
    }
    if (parameter.kind == Kind::modulus) return reference("polynomial");
    if (parameter.kind == Kind::flag) return {{"type", "boolean"}};
    if (parameter.kind == Kind::element) return {{"type", "string"}};
    return {{"enum", named_values(parameter)}};
}

/// One value in any of the listed forms, or a list of such values.
Json one_or_more(Json forms) {
    const Json list{{"type", "array"}, {"minItems", 1}, {"items", {{"anyOf", forms}}}};
    forms.push_back(list);
    return forms;
}

/// Architectures that share a key may give it different values and meanings.
Json design_properties() {
    struct Key {
        Json forms = Json::array();
        std::set<std::string> meanings;
    };
    std::map<std::string, Key> keys;
    std::vector<std::string> names;
    for (const arch::Architecture* architecture : arch::architectures()) {
        names.push_back(architecture->name);
        for (const auto& [name, parameter] : arch::known_keys(*architecture)) {
            Key& key = keys[name];
            key.meanings.insert(parameter->help);
            const Json form = form_of(*parameter);
            if (std::count(key.forms.begin(), key.forms.end(), form) == 0)
                key.forms.push_back(form);
        }
    }
    Json properties;
    properties["arch"]["anyOf"] = one_or_more(Json::array({Json{{"enum", names}}}));
    for (const auto& [name, key] : keys) {
        properties[name]["description"] = join({key.meanings.begin(), key.meanings.end()}, "; or ");
        properties[name]["anyOf"] = one_or_more(key.forms);
    }
    return properties;
}

int schema(const Arguments& arguments) {
    arguments.operands(0, 0);
    Json json = Json::parse(skeleton);
    json["definitions"]["design"]["properties"] = design_properties();
    Json& keys = json["properties"];
    keys["technology"]["anyOf"] = one_or_more(
        Json::array({Json{{"enum", shipped_names("technology")}}, Json{{"type", "string"}}}));
    keys["objectives"]["items"]["enum"] = goal_names(true);
    keys["group_by"]["items"]["enum"] = goal_names(false);
    for (const std::string& name : goal_names(true)) {
        keys["constraints"]["properties"][name] = reference("bounds");
    }
    keys["objectives"]["default"] = Goals().objectives;
    keys["group_by"]["default"] = Goals().group_by;
    keys["vectors"]["default"] = default_sweep_vectors;
    keys["seed"]["default"] = default_seed;
    print_json(json);
    return exit_success;
}

const CommandRegistration schema_command({
    .name = "schema",
    .summary = "Print the JSON Schema of a sweep's config, for an editor's completion",
    .run = schema,
});

}  // namespace
}  // namespace gfsim::explore
