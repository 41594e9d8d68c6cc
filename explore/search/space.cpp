#include "explore/search/space.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace gfsim::explore {
namespace {

using Type = arch::Parameter::Kind;

/// Every value at first, and then steps of a third, up to the field degree.
std::vector<int> ladder(const arch::Parameter& parameter, const arch::Params& params) {
    constexpr int short_range = 16;
    const std::int64_t least = parameter.least;
    const std::int64_t last = std::min<std::int64_t>(
        parameter.greatest,
        std::max<std::int64_t>(params.has("m") ? params.integer("m") : 0, least + short_range));
    const bool is_short = parameter.greatest - least <= short_range;
    std::vector<int> values{static_cast<int>(last)};
    for (std::int64_t value = least; value < last;
         value += is_short ? 1 : std::max<std::int64_t>(1, (value - least) / 3))
        values.push_back(static_cast<int>(value));
    return values;
}

std::vector<std::optional<arch::Value>> named_choices(const arch::Parameter& parameter,
                                                      const arch::Params& params) {
    if (parameter.kind == Type::flag) return {false, true};
    if (parameter.kind == Type::choice) return {parameter.choices.begin(), parameter.choices.end()};
    std::vector<std::optional<arch::Value>> units;
    if (parameter.kind != Type::unit) return units;
    for (const arch::Architecture* unit : arch::architectures()) {
        if (unit->op == parameter.unit_operation(params) && unit->works_in(params.basis()))
            units.emplace_back(unit->name);
    }
    return units;
}

}  // namespace

double Choice::place(std::size_t of_index) const {
    const std::optional<arch::Value>& value = values[of_index];
    if (kind != Type::integer)
        return value ? static_cast<double>(std::hash<std::string>()(arch::to_text(*value)) %
                                           1'000'000'007)
                     : 0;
    if (!value) return of_index == 0 ? 0 : place(of_index - 1) + 1;
    const int number = std::get<int>(*value);
    return number > 0 ? std::log(number) : -std::log(2.0 - number);
}

Wishes Candidate::wishes() const {
    Wishes all;
    for (const Choice& choice : choices) all[choice.key] = choice.place(choice.index);
    return all;
}

Candidate Space::nearest(const Wishes& wishes) const {
    Candidate candidate;
    const auto chooser = [&](const std::string& key, const arch::Parameter& parameter,
                             const arch::Params& params) -> std::optional<arch::Value> {
        Choice choice = choose(key, parameter, params, wishes);
        if (choice.values.empty()) return std::nullopt;
        const Choice& kept = candidate.choices.emplace_back(std::move(choice));
        return kept.values[kept.index];
    };
    candidate.design = arch::resolve_leniently(architecture_, fixed_, chooser);
    return candidate;
}

Choice Space::choose(const std::string& key, const arch::Parameter& parameter,
                     const arch::Params& params, const Wishes& wishes) const {
    std::optional<arch::Value> usual;
    if (const arch::Value* inherited = params.find(parameter.name)) {
        usual = *inherited;
    } else if (parameter.default_value) {
        usual = parameter.default_value(params);
    }

    Choice choice{key, parameter.kind, named_choices(parameter, params)};
    if (parameter.kind == Type::integer) {
        const std::vector<int> declared = parameter.values_worth_trying
                                              ? parameter.values_worth_trying(params)
                                              : ladder(parameter, params);
        std::set<double> numbers(declared.begin(), declared.end());
        if (usual) numbers.insert(std::get<int>(*usual));
        for (const auto& [field, min, max] : constraints_) {
            if (field == key && min) numbers.insert(std::ceil(*min));
            if (field == key && max) numbers.insert(std::floor(*max));
        }
        for (const double number : numbers) {
            if (number >= parameter.least && number <= parameter.greatest)
                choice.values.emplace_back(static_cast<int>(number));
        }
        if (parameter.is_optional()) choice.values.emplace_back();
    }

    const auto usual_place = std::ranges::find(choice.values, usual);
    if (usual_place != choice.values.end()) choice.index = usual_place - choice.values.begin();
    const auto wish = wishes.find(key);
    for (std::size_t i = 0; wish != wishes.end() && i < choice.values.size(); ++i) {
        const double distance = std::abs(choice.place(i) - wish->second);
        const bool is_nearer = parameter.kind == Type::integer &&
                               distance < std::abs(choice.place(choice.index) - wish->second);
        if (distance == 0 || is_nearer) choice.index = i;
    }
    return choice;
}

}  // namespace gfsim::explore
