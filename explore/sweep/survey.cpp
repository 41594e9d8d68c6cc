#include "explore/sweep/survey.hpp"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <deque>
#include <set>

#include "explore/goals/pareto.hpp"
#include "explore/point/design_text.hpp"
#include "explore/store/store.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t remembered_rows_of_a_status = 5;

FieldType type_of(const arch::Value& value) {
    if (std::holds_alternative<int>(value)) return FieldType::integer;
    if (std::holds_alternative<double>(value)) return FieldType::real;
    return std::holds_alternative<bool>(value) ? FieldType::boolean : FieldType::text;
}

void note_parameters(const arch::Params& params, std::vector<Column>& columns) {
    for (const auto& [name, value] : params.entries()) {
        if (find_field(name) != nullptr) continue;
        const auto column = std::ranges::find(columns, name, &Column::name);
        if (column == columns.end()) {
            columns.push_back({name, type_of(value)});
        } else if (column->type != type_of(value)) {
            // Two architectures may use one name differently.
            const bool are_numbers = column->type <= FieldType::real && arch::to_number(value);
            column->type = are_numbers ? FieldType::real : FieldType::text;
        }
    }
}

/// The parameters stand where a record's JSON has them, the platform's last.
std::vector<Column> all_columns(std::vector<Column> parameters, const Goals& goals) {
    std::ranges::stable_partition(
        parameters, [](const Column& column) { return !is_platform_parameter(column.name); });
    std::vector<Column> columns;
    for (const Field& field : result_fields()) {
        if (field.name == "status")
            columns.insert(columns.end(), parameters.begin(), parameters.end());
        columns.push_back({std::string(field.name), field.type, std::string(field.unit)});
    }
    for (const Metric& metric : goals.metrics) columns.push_back({metric.name, FieldType::real});
    columns.push_back({"pareto", FieldType::boolean});
    return columns;
}

/// "m=163 T=4", of those names that the record has.
std::string label_of(const Record& record, std::span<const std::string> names) {
    std::vector<std::string> parts;
    for (const std::string& name : names) {
        const std::string value = record.text(name);
        if (!value.empty()) parts.push_back(std::string(name).append("=").append(value));
    }
    return boost::join(parts, " ");
}

/// Sorts rows into groups, which are known only once all rows have been seen.
class Grouping {
public:
    explicit Grouping(const Goals& goals) : goals_(goals) {}

    /// A label by group_by, and one for each name of split_by.
    using Kind = std::vector<std::string>;

    const Kind* add(const Record& record) {
        Kind kind{label_of(record, goals_.group_by)};
        for (const std::string& name : goals_.split_by) {
            kind.push_back(label_of(record, {&name, 1}));
            // A design that cannot do without them has them.
            if (name == "registers" && record.text(name) != "false") kind.back() = name + "=true";
            if (!kind.back().empty()) values_[{kind.front(), name}].insert(kind.back());
        }
        return &*kinds_.insert(std::move(kind)).first;
    }

    std::string label(const Kind& kind) {
        std::string text = kind.front();
        for (std::size_t i = 1; i < kind.size(); ++i) {
            const bool splits = values_[{kind.front(), goals_.split_by[i - 1]}].size() > 1;
            if (splits && !kind[i].empty()) text += " " + kind[i];
        }
        return text;
    }

private:
    const Goals& goals_;
    std::set<Kind> kinds_;
    std::map<std::pair<std::string, std::string>, std::set<std::string>> values_;
};

/// What a front needs of an ok row.
struct Entrant {
    std::size_t row;
    const Grouping::Kind* kind;
    bool is_admitted;
    bool is_wrongly_timed;
    const TechnologyKind* technology;
    std::vector<double> costs;
};

std::string title_of(const Objective& objective, const TechnologyKind& kind) {
    if (objective == Objective{kind.size_field}) return "smallest";
    if (objective == Objective{kind.time_field}) return "fastest";
    return (objective.is_maximised ? "greatest " : "least ") + objective.name;
}

/// A group, with the candidates for its front.
struct Contest {
    void enter(const Entrant& entrant) {
        ++group.points;
        if (entrant.is_wrongly_timed) ++group.wrongly_timed;
        if (!entrant.is_admitted) return;
        ++group.admitted;
        if (!entrant.costs.empty()) candidates.push_back(&entrant);
    }

    void decide(const Goals& goals) {
        std::vector<double> costs;
        for (const Entrant* entrant : candidates)
            costs.insert(costs.end(), entrant->costs.begin(), entrant->costs.end());
        std::vector<const Entrant*> front;
        for (const std::size_t winner : pareto_front(costs, goals.objectives.size())) {
            front.push_back(candidates[winner]);
            group.front.push_back(candidates[winner]->row);
        }
        if (front.empty()) return;
        const TechnologyKind& kind = *front.front()->technology;
        const std::vector<Objective> objectives = goals.objectives_for(kind);
        const auto pick = [&](const std::string& title, const auto& cost) {
            group.picks.push_back({title, std::ranges::min(front, {}, cost)->row});
        };
        for (std::size_t i = 0; i < objectives.size(); ++i)
            pick(title_of(objectives[i], kind),
                 [&](const Entrant* entrant) { return entrant->costs[i]; });
        if (objectives.size() == 1) return;
        pick(std::ranges::is_permutation(objectives, default_objectives(kind)) ? "best area × time"
                                                                               : "best balance",
             [&](const Entrant* entrant) {
                 double product = 1;
                 for (std::size_t i = 0; i < objectives.size(); ++i)
                     product *=
                         objectives[i].is_maximised ? -1 / entrant->costs[i] : entrant->costs[i];
                 return product;
             });
    }

    Group group;
    std::vector<const Entrant*> candidates;
};

}  // namespace

Survey survey_rows(Store& store, std::span<const Digest> rows, const Goals& goals) {
    Survey survey;
    std::vector<Column> parameters;
    Grouping grouping(goals);
    std::deque<Entrant> entrants;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Record record = store.at(rows[row]);
        note_parameters(record.params, parameters);
        Tally& tally = survey.tallies[record.status()];
        if (tally.count++ < remembered_rows_of_a_status) tally.first_rows.push_back(row);
        if (record.status() != Status::ok) continue;
        entrants.push_back({row, grouping.add(record), goals.admit(record),
                            !goals.admit_timing(record), &kind_of(record), goals.costs(record)});
    }
    std::vector<Contest> contests;
    std::map<std::string, std::size_t> contest_of_label;
    for (const Entrant& entrant : entrants) {
        const auto [entry, is_new] =
            contest_of_label.emplace(grouping.label(*entrant.kind), contests.size());
        if (is_new) contests.push_back({.group = {.label = entry->first}});
        contests[entry->second].enter(entrant);
    }
    survey.columns = all_columns(std::move(parameters), goals);
    survey.on_front.resize(rows.size());
    for (Contest& contest : contests) {
        contest.decide(goals);
        for (const std::size_t row : contest.group.front) survey.on_front[row] = true;
        survey.groups.push_back(std::move(contest.group));
    }
    return survey;
}

}  // namespace gfsim::explore
