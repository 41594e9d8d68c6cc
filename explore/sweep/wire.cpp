#include "explore/sweep/wire.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/import/imported_design.hpp"
#include "explore/installation.hpp"
#include "explore/io/json_input.hpp"
#include "explore/point/evaluator.hpp"

namespace gfsim::explore {
namespace {

Job read_job(const JsonNode& json) {
    if (const JsonNode* imports = json.find("imports")) {
        for (const JsonNode& luggage : imports->items())
            ImportedDesign::unpack(Json::parse(luggage.text()));
    }
    arch::Settings settings;
    for (const JsonNode& setting : json.at("settings").members()) {
        settings[setting.key()] = setting.text();
    }
    const JsonNode& technology = json.at("technology");
    const JsonNode* costed = json.find("costed");
    return {.design =
                arch::resolve_leniently(arch::find_architecture(json.at("arch").text()), settings),
            .technology = read_technology(technology.at("contents"), technology.at("name").text()),
            .simulation = read_simulation(json),
            .with_energy = json.at("energy").flag(),
            .limits = read_limits(json),
            .costed = costed != nullptr ? std::optional(Record::from_json_line(costed->text()))
                                        : std::nullopt};
}

}  // namespace

std::string job_line(const Job& job, std::int64_t id) {
    Json json;
    json["id"] = id;
    json["version"] = program_version();
    json["arch"] = job.design.architecture->address();
    arch::for_each_part(
        *job.design.architecture, job.design.params,
        [&](const arch::Architecture& part, const arch::Params& own) {
            if (part.file.empty()) return;
            json["imports"].push_back(json_line(ImportedDesign::open(part.file).luggage(own)));
        });
    const arch::Params params = job.design.all_params();
    for (const auto& [key, value] : params.entries()) json["settings"][key] = arch::to_text(value);
    json["technology"]["name"] = job.technology->name;
    json["technology"]["contents"] = Json::parse(job.technology->contents);
    if (job.simulation.vectors) json["vectors"] = *job.simulation.vectors;
    json["seed"] = job.simulation.seed;
    json["energy"] = job.with_energy;
    if (job.limits.seconds > 0) json["limits"]["seconds"] = job.limits.seconds;
    if (job.limits.memory_mb > 0) json["limits"]["memory_mb"] = job.limits.memory_mb;
    if (job.costed) json["costed"] = job.costed->to_json_line();
    return json_line(json) + '\n';
}

std::string answer_job_line(std::string_view line) {
    const JsonNode json = parse_json(line, "job");
    if (const std::string& version = json.at("version").text(); version != program_version()) {
        throw BadInput(fmt::format("the job is for gfsim version {}, but this is {}",
                                   quote(version), quote(program_version())));
    }
    const std::int64_t id = json.at("id").integer(0, std::numeric_limits<std::int64_t>::max());
    const Record record = evaluate_in_child(read_job(json));
    return json_line({{"id", id}, {"record", record.to_json()}}) + '\n';
}

Reply read_result_line(std::string_view line) {
    try {
        const Json json = Json::parse(line);
        if (json.contains("failure")) return {json.at("id"), std::nullopt, json.at("failure")};
        return {json.at("id"), Record::from_json_line(json_line(json.at("record")))};
    } catch (const Json::exception&) {
        throw std::runtime_error("the cluster sent a line that is no result: " + quote(line));
    }
}

}  // namespace gfsim::explore
