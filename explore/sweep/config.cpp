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

/// A goal that no technology can give would leave every front empty.
Goals goals_for(const JsonNode& root, const std::vector<TechnologyPtr>& technologies) {
    const auto all = [&](const auto& holds) {
        return std::ranges::all_of(
            technologies, [&](const TechnologyPtr& t) { return holds(t->figures.fabric); });
    };
    Goals goals = read_goals(root);
    const auto refuse = [&](std::initializer_list<const char*> fields, std::string_view cause) {
        for (const char* field : fields) {
            if (goals.names(field)) root.refuse(fmt::format("{} is a goal, but {}", field, cause));
        }
    };
    if (all([](const auto& fabric) { return !fabric; })) {
        refuse({"luts", "lut_levels", "time_levels"}, "no technology is an FPGA, such as xilinx7");
    } else if (all([](const auto& fabric) { return fabric.has_value(); })) {
        if (root.find("objectives") == nullptr) goals.objectives = Goals::fpga_objectives();
        refuse({"area_ge", "area_um2", "area_time"}, "an FPGA has luts in place of an area");
    }
    if (all([](const auto& fabric) { return fabric && !fabric->level_delay_ns; })) {
        refuse(
            {"cpd_ns", "fmax_mhz", "time_ns", "interval_ns", "throughput_mops", "sustained_mops"},
            "the technology has no level_delay_ns; use time_levels");
    }
    return goals;
}

bool wants_energy(const JsonNode& root, const Goals& goals,
                  const std::vector<TechnologyPtr>& technologies) {
    const JsonNode* key = root.find("energy");
    if (!(key != nullptr && key->flag()) && !goals.names("energy_pj")) return false;
    for (const TechnologyPtr& technology : technologies)
        root.blaming([&] { technology->energy(); });
    return true;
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
            .with_critical_path = false,
            .with_energy = with_energy};
}

Config read_config(const fs::path& path) {
    return read_config(read_json_file(path), path);
}

Config read_config(JsonNode contents, const fs::path& path) {
    auto document = std::make_unique<const JsonNode>(std::move(contents));
    const JsonNode& root = *document;
    if (!root.is(JsonNode::Kind::object)) {
        root.refuse(
            R"(expected an object, such as {"designs": [{"arch": "pb-digit-serial", "m": 163}]})");
    }
    root.allow_only({"name", "description", "technology", "designs", "objectives", "constraints",
                     "group_by", "vectors", "seed", "limits", "energy", "synthesize", "liberty",
                     "$schema"});
    const JsonNode* name = root.find("name");
    const auto technologies = read_technologies(root.find("technology"), path.parent_path());
    const Goals goals = goals_for(root, technologies);
    return {.document = std::move(document),
            .name = name != nullptr ? name->text() : path.stem().string(),
            .technologies = technologies,
            .space = DesignSpace(root.at("designs"), technologies.size()),
            .goals = goals,
            .simulation = read_simulation(root),
            .limits = read_limits(root),
            .with_energy = wants_energy(root, goals, technologies),
            .synthesis = read_synthesis_plan(root, goals, technologies, path.parent_path())};
}

}  // namespace gfsim::explore
