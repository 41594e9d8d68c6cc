#include "explore/sweep/survey.hpp"

#include <algorithm>

#include "explore/point/design_text.hpp"
#include "explore/sweep/pareto.hpp"
#include "explore/sweep/store.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t remembered_rows_of_a_status = 5;

FieldType type_of(const arch::Value& value) {
    if (std::holds_alternative<int>(value)) return FieldType::integer;
    return std::holds_alternative<bool>(value) ? FieldType::boolean : FieldType::text;
}

void note_parameters(const arch::Params& params, std::vector<Column>& columns) {
    for (const auto& [name, value] : params.entries()) {
        if (find_field(name) != nullptr) continue;
        const auto column = std::ranges::find(columns, name, &Column::name);
        if (column == columns.end()) {
            columns.push_back({name, type_of(value)});
        } else if (column->type != type_of(value)) {
            column->type = FieldType::text;  // Two architectures use the name differently.
        }
    }
}

/// The parameters stand where a record's JSON has them, the platform's last.
std::vector<Column> all_columns(std::vector<Column> parameters) {
    std::ranges::stable_partition(
        parameters, [](const Column& column) { return !is_platform_parameter(column.name); });
    std::vector<Column> columns;
    for (const Field& field : result_fields()) {
        if (field.name == "status")
            columns.insert(columns.end(), parameters.begin(), parameters.end());
        columns.push_back({std::string(field.name), field.type, std::string(field.unit)});
    }
    columns.push_back({"pareto", FieldType::boolean});
    return columns;
}

void challenge(Champion& champion, std::size_t row, std::pair<double, double> score) {
    if (!champion.row || score < champion.score) champion = {row, score};
}

/// A group, with the candidates for its front.
struct Contest {
    void enter(std::size_t row, const Record& record, const Goals& goals) {
        ++group.points;
        if (!goals.admit(record)) return;
        ++group.admitted;
        const std::optional<double> size = record.number(size_field(record));
        const std::optional<double> time = record.number(time_field(record));
        if (size && time) {
            challenge(group.smallest, row, {*size, *time});
            challenge(group.fastest, row, {*time, *size});
            challenge(group.best_product, row, {*size * *time, *size});
        }
        const std::vector<double> own_costs = goals.costs(record);
        if (own_costs.empty()) return;
        rows.push_back(row);
        costs.insert(costs.end(), own_costs.begin(), own_costs.end());
    }

    Group group;
    std::vector<std::size_t> rows;
    std::vector<double> costs;
};

}  // namespace

std::string_view size_field(const Record& record) {
    return record.number("luts") ? "luts" : "area_ge";
}

std::string_view time_field(const Record& record) {
    return record.number("luts") ? "time_levels" : "time_ns";
}

Survey survey_rows(Store& store, std::span<const Digest> rows, const Goals& goals) {
    Survey survey;
    std::vector<Column> parameters;
    std::vector<Contest> contests;
    std::map<std::string, std::size_t> contest_of_label;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Record record = store.at(rows[row]);
        note_parameters(record.params, parameters);
        Tally& tally = survey.tallies[record.status()];
        if (tally.count++ < remembered_rows_of_a_status) tally.first_rows.push_back(row);
        if (record.status() != Status::ok) continue;
        const auto [entry, is_new] =
            contest_of_label.emplace(goals.group_of(record), contests.size());
        if (is_new) contests.push_back({.group = {.label = entry->first}});
        contests[entry->second].enter(row, record, goals);
    }
    survey.columns = all_columns(std::move(parameters));
    survey.on_front.resize(rows.size());
    for (Contest& contest : contests) {
        for (const std::size_t winner : pareto_front(contest.costs, goals.objectives.size())) {
            contest.group.front.push_back(contest.rows[winner]);
            survey.on_front[contest.rows[winner]] = true;
        }
        survey.groups.push_back(std::move(contest.group));
    }
    return survey;
}

}  // namespace gfsim::explore
