#include "explore/sweep/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "explore/point/fields.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr double max_seconds = 1e9;

std::vector<TechnologyPtr> read_technologies(const JsonNode* list, const fs::path& folder) {
    if (list == nullptr) return {load_technology(default_technology)};
    std::vector<TechnologyPtr> technologies;
    for (const JsonNode* distinct : list->distinct_items()) {
        const JsonNode& item = *distinct;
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

/// A goal that no technology can give would leave every front empty, and is refused.
std::string note_lacking_goals(const JsonNode& root, const Goals& goals,
                               const std::vector<TechnologyPtr>& technologies) {
    std::string notes;
    for (const Field& field : result_fields()) {
        if (!goals.names(field.name)) continue;
        const auto lacks_it = [&](const TechnologyPtr& t) {
            return !t->why_no(field.name).empty();
        };
        for (const TechnologyPtr& technology : technologies | std::views::filter(lacks_it)) {
            const std::string note =
                fmt::format("{} is a goal, but {} lacks it: {}", field.name,
                            quote(technology->figures.name), technology->why_no(field.name));
            if (std::ranges::all_of(technologies, lacks_it)) root.refuse(note);
            const bool is_replaced =
                goals.stand_for_fpga() && technology->figures.fabric &&
                std::ranges::count(goals.constraints, field.name, &Constraint::field) == 0;
            if (is_replaced && root.find("objectives") == nullptr) continue;
            notes += fmt::format("gfsim: {}; {}\n", note,
                                 is_replaced ? "its fronts are of luts and time_levels"
                                             : "its points are on no front");
        }
    }
    return notes;
}

Goals goals_for(const JsonNode& root, const DesignSpace& space,
                const std::vector<TechnologyPtr>& technologies) {
    Goals goals = read_goals(root);
    if (root.find("group_by") == nullptr) goals.split_by = space.defining_keys();
    const auto is_fpga = [](const TechnologyPtr& t) { return t->figures.fabric.has_value(); };
    if (root.find("objectives") == nullptr && std::ranges::all_of(technologies, is_fpga)) {
        goals.objectives = Goals::fpga_objectives();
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
    models::SimulationOptions simulation{.seed = default_seed};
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
    DesignSpace space(root.at("designs"), technologies.size());
    const Goals goals = goals_for(root, space, technologies);
    std::string notes = note_lacking_goals(root, goals, technologies);
    return {.document = std::move(document),
            .name = name != nullptr ? name->text() : path.stem().string(),
            .technologies = technologies,
            .space = std::move(space),
            .goals = goals,
            .simulation = read_simulation(root),
            .limits = read_limits(root),
            .with_energy = wants_energy(root, goals, technologies),
            .synthesis = read_synthesis_plan(root, goals, technologies, path.parent_path()),
            .notes = std::move(notes)};
}

}  // namespace gfsim::explore
