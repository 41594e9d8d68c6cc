#include "explore/sweep/search_entries.hpp"

#include <algorithm>

#include "explore/sweep/axis.hpp"

namespace gfsim::explore {
namespace {

constexpr double max_questions = 1000;

/// The keys of a question that are no parameters of designs. Question checks their values.
const arch::Parameter free_text = arch::choice("", "", {""});

std::vector<Axis> axes_of(const JsonNode& entry) {
    std::map<std::string, const arch::Parameter*> keys{
        {"op", &free_text}, {"arch", &free_text}, {"basis", &free_text}};
    for (const arch::Architecture* architecture : arch::architectures())
        keys.merge(arch::known_keys(*architecture));
    if (const JsonNode* named = entry.find("arch")) {
        for (const JsonNode& item : named->items()) {
            if (item.is(JsonNode::Kind::null) || !arch::is_design_file(item.text())) continue;
            keys.merge(arch::known_keys(
                *item.blaming([&] { return &arch::find_architecture(architecture_text(item)); })));
        }
    }
    std::vector<std::string> names{"points"};
    for (const auto& [name, parameter] : keys) names.push_back(name);
    entry.allow_only(names);

    std::vector<Use> uses;
    for (const JsonNode& member : entry.members()) {
        if (member.key() != "points" && !member.is(JsonNode::Kind::null))
            uses.push_back({&member, keys.at(member.key()), true});
    }
    const int degree = greatest_degree(uses);
    double count = 1;
    for (const Use& use : uses) count *= static_cast<double>(use.size(degree));
    if (count > max_questions)
        entry.refuse("these are more than 1,000 searches; narrow it or split it");
    std::vector<Axis> axes(uses.size());
    std::ranges::transform(uses, axes.begin(), [&](const Use& use) { return use.axis(degree); });
    return axes;
}

/// As in `designs`, an architecture ignores the keys that only others of its entry have.
arch::Settings without_foreign_keys(arch::Settings settings, const JsonNode& entry) {
    if (!settings.contains("arch") || settings["arch"].find(',') != std::string::npos)
        return settings;
    const auto has = [](const std::string& architecture, const std::string& key) {
        return arch::known_keys(arch::find_architecture(architecture)).contains(key);
    };
    const std::string own = settings["arch"];
    std::erase_if(settings, [&](const auto& setting) {
        const auto has_it = [&](const JsonNode& other) {
            return !other.is(JsonNode::Kind::null) && other.text().find(',') == std::string::npos &&
                   has(architecture_text(other), setting.first);
        };
        return setting.first != "basis" && !has(own, setting.first) &&
               std::ranges::any_of(entry.at("arch").items(), has_it);
    });
    return settings;
}

}  // namespace

std::vector<Question> read_questions(const JsonNode& search) {
    if (search.items().empty()) search.refuse("the list is empty");
    std::vector<Question> questions;
    for (const JsonNode& entry : search.items()) {
        const std::vector<Axis> axes = axes_of(entry);
        const JsonNode* points = entry.find("points");
        const auto budget = points != nullptr
                                ? static_cast<int>(points->integer(1, max_search_points))
                                : default_search_points;
        for_each_combination(axes, [&](const arch::Settings& settings, int least_degree) {
            Question question = entry.blaming(
                [&] { return Question(without_foreign_keys(settings, entry), budget); });
            if (question.degree >= least_degree && std::ranges::count(questions, question) == 0)
                questions.push_back(std::move(question));
        });
    }
    return questions;
}

}  // namespace gfsim::explore
