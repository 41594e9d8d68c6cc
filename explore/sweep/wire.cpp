#include "explore/sweep/wire.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/installation.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/sweep/config.hpp"

namespace gfsim::explore {
namespace {

Job read_job(const JsonNode& json) {
    arch::Settings settings;
    for (const JsonNode& setting : json.at("settings").members()) {
        settings[setting.key()] = setting.text();
    }
    const JsonNode& technology = json.at("technology");
    return {.design =
                arch::resolve_leniently(arch::find_architecture(json.at("arch").text()), settings),
            .technology = std::make_shared<const TechnologyFile>(
                read_technology(technology.at("contents"), technology.at("name").text())),
            .simulation = read_simulation(json),
            .with_critical_path = false,
            .with_energy = json.find("energy") != nullptr && json.at("energy").flag()};
}

}  // namespace

std::string job_line(const Config& config, std::int64_t index, std::int64_t id) {
    const Combination combination = config.combination(index);
    const TechnologyFile& technology = *config.technology(index);
    Json json;
    json["id"] = id;
    json["version"] = program_version();
    json["arch"] = combination.architecture->name;
    json["settings"] = combination.settings;
    json["technology"]["name"] = technology.figures.name;
    json["technology"]["contents"] = Json::parse(technology.contents);
    if (config.simulation.vectors) json["vectors"] = *config.simulation.vectors;
    json["seed"] = config.simulation.seed;
    if (config.with_energy) json["energy"] = true;
    if (config.limits.seconds > 0) json["limits"]["seconds"] = config.limits.seconds;
    if (config.limits.memory_mb > 0) json["limits"]["memory_mb"] = config.limits.memory_mb;
    return json_line(json) + '\n';
}

std::string answer_job_line(std::string_view line) {
    const JsonNode json = parse_json(line, "job");
    if (const std::string& version = json.at("version").text(); version != program_version()) {
        throw BadInput(fmt::format("the job is for gfsim version {}, but this is {}",
                                   quote(version), quote(program_version())));
    }
    const std::int64_t id = json.at("id").integer(0, max_points);
    const Record record = evaluate_in_child(read_job(json), read_limits(json));
    return json_line({{"id", id}, {"record", record.to_json()}}) + '\n';
}

Answer read_result_line(std::string_view line) {
    try {
        const Json json = Json::parse(line);
        if (json.contains("failure")) return {json.at("id"), std::nullopt, json.at("failure")};
        return {json.at("id"), Record::from_json_line(json_line(json.at("record")))};
    } catch (const Json::exception&) {
        throw std::runtime_error("the cluster sent a line that is no result: " + quote(line));
    }
}

}  // namespace gfsim::explore
