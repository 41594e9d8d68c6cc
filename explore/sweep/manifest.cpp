#include "explore/sweep/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "explore/goals/goals_text.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/config.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

Json manifest_json(const Manifest& manifest) {
    Json json = goals_json(manifest.goals);
    json["name"] = manifest.name;
    json["vectors"] = manifest.vectors ? Json(*manifest.vectors) : Json();
    json["seed"] = manifest.seed;
    json["technologies"] = manifest.technologies;
    json["errors"] = manifest.errors;
    json["quoted"] = quoted_json(manifest.quoted);
    json["version"] = manifest.version;
    json["has_timing_verdicts"] = true;
    json["identity"] = manifest.identity;
    json["synthesizes_front"] = manifest.synthesizes_front;
    json["shard"] = fmt::format("{}/{}", manifest.shard.index, manifest.shard.count);
    return json;
}

Json description_json(const Manifest& manifest, const std::vector<Column>& columns) {
    Goals goals = manifest.goals;
    for (std::vector<std::string>* names : {&goals.group_by, &goals.split_by}) {
        std::erase_if(*names, [&](const std::string& name) {
            return std::ranges::count(columns, name, &Column::name) == 0;
        });
    }
    Json json = goals_json(goals);
    json["name"] = manifest.name;
    for (const auto& [name, type, unit] : columns) {
        const Field* field = find_field(name);
        json["columns"].push_back({{"name", name},
                                   {"type", name_of(type)},
                                   {"unit", unit},
                                   {"maximised", field != nullptr && field->is(Field::maximised)}});
    }
    return json;
}

}  // namespace

Manifest make_manifest(const Config& config, const Plan& plan) {
    Manifest manifest{
        .name = config.name,
        .goals = config.goals,
        .quoted = config.quoted,
        .vectors = config.common.simulation.vectors,
        .seed = config.common.simulation.seed,
        .version = program_version(),
        .identity = Digest::of(plan.identity.to_hex() + json_line(goals_json(config.goals)) +
                               config.synthesis.identity())
                        .to_hex(),
        .shard = plan.shard,
        .synthesizes_front = config.synthesis.extent == SynthesisPlan::Extent::pareto};
    for (const TechnologyPtr& technology : config.technologies) {
        manifest.technologies[technology->name] = technology->argument;
        manifest.errors[technology->name] = {{"area", technology->worst_area_error},
                                             {"delay", technology->worst_path_error},
                                             {"energy", technology->worst_energy_error}};
    }
    return manifest;
}

std::string run_arguments(const Record& record, const Manifest& manifest) {
    std::string words = short_text(record);
    const std::string& technology = manifest.technologies.at(record.text("technology"));
    if (!technology.empty() && technology != default_technology)
        words += " --tech " + shell_word(technology);
    if (record.number("energy_pj")) words += " --energy";
    if (manifest.vectors) words += fmt::format(" --vectors {}", *manifest.vectors);
    if (manifest.seed != default_seed) words += fmt::format(" --seed {}", manifest.seed);
    return words;
}

Manifest read_manifest(Store& store) {
    store.require_finished();
    const JsonNode json = parse_json(store.meta("manifest"), store.folder() / "results.db");
    Manifest manifest{.name = json.at("name").text(),
                      .goals = read_goals(json),
                      .vectors = read_simulation(json).vectors,
                      .seed = static_cast<std::uint64_t>(json.at("seed").integer(0, max_seed)),
                      .version = json.at("version").text(),
                      .identity = json.at("identity").text(),
                      .shard = parse_shard(json.at("shard").text()),
                      .synthesizes_front = json.at("synthesizes_front").flag()};
    // The records of gfsim 0.1.0 have none, and its fronts did not ask for one.
    if (json.find("has_timing_verdicts") == nullptr) manifest.goals.timing = TimingGoal::any;
    if (const JsonNode* split_by = json.find("split_by")) {
        for (const JsonNode& name : split_by->items())
            manifest.goals.split_by.push_back(name.text());
    }
    for (const JsonNode& technology : json.at("technologies").members()) {
        manifest.technologies[technology.key()] = technology.text();
    }
    if (const JsonNode* errors = json.find("errors")) {
        for (const JsonNode& technology : errors->members()) {
            for (const JsonNode& error : technology.members())
                manifest.errors[technology.key()][error.key()] = error.number();
        }
    }
    manifest.quoted = read_quoted(json, manifest.goals);
    return manifest;
}

std::map<std::string, std::string> meta_rows(const Manifest& manifest,
                                             const std::vector<Column>& columns,
                                             const Json& metric_values) {
    return {{"manifest", json_line(manifest_json(manifest))},
            {"sweep", json_line(description_json(manifest, columns))},
            {"metrics", json_line(metric_values)}};
}

}  // namespace gfsim::explore
