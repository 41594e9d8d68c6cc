#include "explore/search/answer_text.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "explore/goals/goals_text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

std::string basis_of(const Trial& trial) {
    return trial.job.design.params.basis() == arch::Basis::normal ? "gnb" : "pb";
}

std::string heading(const Search& search) {
    std::vector<std::string> goals;
    for (const auto& [name, is_maximised] : search.goals().objectives)
        goals.push_back((is_maximised ? "greatest " : "least ") + name);
    std::vector<std::string> conditions(search.goals().constraints.size());
    std::ranges::transform(search.goals().constraints, conditions.begin(), condition_text);
    if (const std::optional<bool> verdict =
            search.goals().required_timing(search.question().operation))
        conditions.push_back(fmt::format("constant_time = {}", *verdict));
    return printable(fmt::format("{} in {}: {}{}{}", search.question().text,
                                 search.trials().front().job.technology->name,
                                 boost::join(goals, " and "), conditions.empty() ? "" : ", where ",
                                 boost::join(conditions, " and ")));
}

/// What the goals name, and then what describes any design.
std::vector<std::string> shown_figures(const Search& search) {
    const TechnologyKind& kind = search.trials().front().job.technology->kind();
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (std::ranges::count(names, name) == 0 && !search.goals().is_parameter(name))
            names.push_back(name);
    };
    for (const Objective& objective : search.goals().objectives) add(objective.name);
    for (const Constraint& constraint : search.goals().constraints) add(constraint.field);
    for (const std::string& name :
         {kind.size_field, kind.time_field, std::string("latency_cycles")})
        add(name);
    return names;
}

std::string table_of(const Search& search, std::span<const Trial> trials,
                     const CommandOf& command_of) {
    const std::vector<std::string> figures = shown_figures(search);
    Table table(std::string(figures.size(), 'r'));
    std::vector<std::string> cells(figures.size());
    std::ranges::transform(figures, cells.begin(), printable);
    cells.emplace_back("basis");
    table.add(cells);
    for (const Trial& trial : trials) {
        const Record record = regardless_of_clock(as_synthesized(trial.record));
        cells.clear();
        for (const std::string& name : figures) {
            const std::optional<double> value = search.goals().value(record, name);
            cells.push_back(value ? readable(*value) : "");
        }
        cells.insert(cells.end(), {basis_of(trial), command_of(trial.record),
                                   latency_varies(record) ? "# its latency varies" : ""});
        table.add(cells);
    }
    return table.to_string(2);
}

}  // namespace

std::string answer_text(const Search& search, const Answer& answer, std::size_t points,
                        const CommandOf& command_of) {
    std::string text = heading(search) + "\n";
    const auto section = [&](const std::string& title, std::span<const Trial> trials) {
        if (!trials.empty())
            text += fmt::format("\n{}\n{}", printable(title), table_of(search, trials, command_of));
    };
    if (answer.front.empty()) {
        text += "\nNo design that was tried meets the conditions.\n";
        if (answer.nearest) section("The nearest", {&*answer.nearest, 1});
    } else {
        section("The best", std::span(answer.front).first(1));
    }
    for (const std::string& note : answer.notes) text += "\n" + printable(note) + "\n";
    const std::vector<Trial>& front = answer.trade_offs.empty() ? answer.front : answer.trade_offs;
    std::vector<Objective> axes = search.goals().objectives;
    if (const std::optional<Objective>& counterpart = search.counterpart())
        axes.push_back(*counterpart);
    if (!front.empty())
        section("The rest of the front of " + names_text(axes), std::span(front).subspan(1));
    return text +
           fmt::format("\n{} evaluated\n", counted(static_cast<std::int64_t>(points), "point"));
}

Json answer_json(const Search& search, const Answer& answer, std::size_t points,
                 const CommandOf& arguments_of) {
    const auto record_json = [&](const Trial& trial) {
        Json json = trial.record.to_json();
        for (const Metric& metric : search.goals().metrics) {
            const std::optional<double> value = search.goals().value(trial.record, metric.name);
            json[metric.name] = value ? json_number(*value) : Json();
        }
        json["basis"] = basis_of(trial);
        json["command"] = arguments_of(trial.record);
        return json;
    };
    const auto list = [&](const std::vector<Trial>& trials) {
        Json json = Json::array();
        for (const Trial& trial : trials) json.push_back(record_json(trial));
        return json;
    };
    return {{"best", answer.front.empty() ? Json() : record_json(answer.front.front())},
            {"front", list(answer.front)},
            {"nearest", answer.nearest ? record_json(*answer.nearest) : Json()},
            {"points_evaluated", points},
            {"trade_offs", list(answer.trade_offs)},
            {"notes", answer.notes}};
}

}  // namespace gfsim::explore
