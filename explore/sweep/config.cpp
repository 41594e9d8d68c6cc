#include "explore/sweep/config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr double max_seconds = 1e9;
constexpr std::int64_t max_memory_mb = 1'000'000'000;

std::vector<TechnologyPtr> read_technologies(const JsonNode* list, const fs::path& folder) {
    if (list == nullptr) return {load_technology(default_technology)};
    std::vector<TechnologyPtr> technologies;
    for (const JsonNode& item : list->items()) {
        const std::string& argument = item.text();
        const TechnologyPtr technology =
            item.blaming([&] { return load_technology(argument, folder); });
        const std::string& name = technology->figures.name;
        const auto namesake = std::ranges::find_if(
            technologies, [&](const TechnologyPtr& other) { return other->figures.name == name; });
        if (namesake == technologies.end()) {
            technologies.push_back(technology);
        } else if ((*namesake)->contents != technology->contents) {
            item.refuse(fmt::format(
                R"(two different technologies are named {}; give one of them another "name" in its file)",
                quote(name)));
        }
    }
    if (technologies.empty()) list->refuse("the list is empty");
    return technologies;
}

}  // namespace

models::SimulationOptions read_simulation(const JsonNode& object) {
    models::SimulationOptions simulation{.vectors = default_sweep_vectors, .seed = default_seed};
    if (const JsonNode* vectors = object.find("vectors")) {
        simulation.vectors = vectors->integer(1, max_vectors);
    }
    if (const JsonNode* seed = object.find("seed")) simulation.seed = seed->integer(0, max_seed);
    return simulation;
}

Limits read_limits(const JsonNode& object) {
    Limits limits;
    const JsonNode* node = object.find("limits");
    if (node == nullptr) return limits;
    node->allow_only({"seconds", "memory_mb"});
    if (const JsonNode* seconds = node->find("seconds")) {
        limits.seconds = seconds->number();
        if (limits.seconds <= 0 || limits.seconds > max_seconds) {
            seconds->refuse(fmt::format("must be more than 0, and at most {}", max_seconds));
        }
    }
    if (const JsonNode* memory = node->find("memory_mb")) {
        limits.memory_mb = memory->integer(1, max_memory_mb);
    }
    return limits;
}

Job Config::job(std::int64_t index) const {
    return {.design = combination(index).resolve(),
            .technology = technology(index),
            .simulation = simulation,
            .with_critical_path = false};
}

Config read_config(const fs::path& path) {
    auto document = std::make_unique<const JsonNode>(read_json_file(path));
    const JsonNode& root = *document;
    if (!root.is(JsonNode::Kind::object)) {
        root.refuse(
            R"(expected an object, such as {"designs": [{"arch": "pb-digit-serial", "m": 163}]})");
    }
    root.allow_only({"name", "description", "technology", "designs", "objectives", "constraints",
                     "group_by", "vectors", "seed", "limits", "$schema"});
    const JsonNode* name = root.find("name");
    const auto technologies = read_technologies(root.find("technology"), path.parent_path());
    return {.document = std::move(document),
            .name = name != nullptr ? name->text() : path.stem().string(),
            .technologies = technologies,
            .space = DesignSpace(root.at("designs"), technologies.size()),
            .goals = read_goals(root),
            .simulation = read_simulation(root),
            .limits = read_limits(root)};
}

}  // namespace gfsim::explore
