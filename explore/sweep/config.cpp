#include "explore/sweep/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "explore/goals/goals_text.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/fields.hpp"
#include "explore/sweep/search_entries.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

std::vector<TechnologyPtr> read_technologies(const JsonNode* list, const fs::path& folder) {
    if (list == nullptr) return {load_technology(default_technology)};
    std::vector<TechnologyPtr> technologies;
    for (const JsonNode* distinct : list->distinct_items()) {
        const JsonNode& item = *distinct;
        const std::string& argument = item.text();
        const TechnologyPtr technology =
            item.blaming([&] { return load_technology(argument, folder); });
        const std::string& name = technology->name;
        const auto namesake = std::ranges::find_if(
            technologies, [&](const TechnologyPtr& other) { return other->name == name; });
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
        const auto lacks_it = [&](const TechnologyPtr& t) { return !t->why_no(field).empty(); };
        for (const TechnologyPtr& technology : technologies | std::views::filter(lacks_it)) {
            const std::string note =
                fmt::format("{} is a goal, but {} lacks it: {}", field.name,
                            quote(technology->name), technology->why_no(field));
            if (std::ranges::all_of(technologies, lacks_it)) root.refuse(note);
            const std::vector<Objective> objectives = goals.objectives_for(technology->kind());
            const bool is_replaced =
                std::ranges::count(objectives, field.name, &Objective::name) +
                    std::ranges::count(goals.constraints, field.name, &Constraint::field) ==
                0;
            if (is_replaced && root.find("objectives") == nullptr) continue;
            notes += fmt::format(
                "gfsim: {}; its {}\n", note,
                is_replaced ? "fronts are of " + names_text(objectives) : "points are on no front");
        }
    }
    return notes;
}

Goals goals_for(const JsonNode& root, const DesignSpace& space,
                const std::vector<Question>& questions,
                const std::vector<TechnologyPtr>& technologies) {
    Goals goals = read_goals(root);
    if (root.find("group_by") == nullptr) {
        goals.split_by = space.defining_keys();
        for (const Question& question : questions) {
            for (const arch::Architecture* architecture : question.architectures)
                add_defining_keys(*architecture, goals.split_by);
        }
    }
    const TechnologyKind& kind = technologies.front()->kind();
    const auto is_of_kind = [&](const TechnologyPtr& other) { return &other->kind() == &kind; };
    if (root.find("objectives") == nullptr && std::ranges::all_of(technologies, is_of_kind)) {
        goals.objectives = default_objectives(kind);
    }
    return goals;
}

bool wants_energy(const JsonNode& root, const Goals& goals,
                  const std::vector<TechnologyPtr>& technologies) {
    const JsonNode* key = root.find("energy");

    if (!(key != nullptr && key->flag()) && !goals.names_an_energy()) return false;
    for (const TechnologyPtr& technology : technologies)
        root.blaming([&] { technology->require_energy(); });
    return true;
}

}  // namespace

void Points::for_each(const std::function<void(const Job&)>& visit) const {
    Job job = config_.common;
    for (const TechnologyPtr& technology : config_.technologies) {
        job.technology = technology;
        config_.space.for_each([&](const arch::Design& design) {
            job.design = design;
            visit(job);
        });
    }
    for (const Job& tried : searched) visit(tried);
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
    root.allow_only({"name", "description", "technology", "designs", "search", "metrics",
                     "objectives", "constraints", "group_by", "vectors", "seed", "limits", "energy",
                     "synthesize", "liberty", "quoted", "$schema"});
    const JsonNode* name = root.find("name");
    const auto technologies = read_technologies(root.find("technology"), path.parent_path());
    const JsonNode* search = root.find("search");
    DesignSpace space;
    if (search == nullptr || root.find("designs") != nullptr)
        space = DesignSpace(root.at("designs"), technologies.size());
    std::vector<Question> questions =
        search != nullptr ? read_questions(*search) : std::vector<Question>{};
    const Goals goals = goals_for(root, space, questions, technologies);
    std::string notes = note_lacking_goals(root, goals, technologies);
    return {.document = std::move(document),
            .name = name != nullptr ? name->text() : path.stem().string(),
            .technologies = technologies,
            .space = std::move(space),
            .questions = std::move(questions),
            .goals = goals,
            .quoted = read_quoted(root, goals),
            .common = {.simulation = read_simulation(root),
                       .with_energy = wants_energy(root, goals, technologies),
                       .limits = read_limits(root)},
            .synthesis = read_synthesis_plan(root, goals, technologies, path.parent_path()),
            .notes = std::move(notes)};
}

}  // namespace gfsim::explore
