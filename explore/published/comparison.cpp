#include "explore/published/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "explore/goals/expression.hpp"
#include "explore/point/evaluator.hpp"

namespace gfsim::explore {
namespace {

using Records = std::map<const Subject*, Json>;

void append_sentence(std::string& note, const std::string& sentence) {
    if (!sentence.empty()) note += (note.empty() ? "" : " ") + sentence;
}

/// Software goes first and alone, so that no worker disturbs its timing.
Records measure(const std::vector<const PublishedCell*>& cells, int jobs) {
    Records records;
    std::vector<const Subject*> designs;
    for (const PublishedCell* cell : cells) {
        for (const auto& [name, subject] : cell->subjects) {
            if (!records.try_emplace(subject.get()).second) continue;
            const auto* software = std::get_if<SoftwareJob>(&subject->job);
            if (software == nullptr) {
                designs.push_back(subject.get());
                continue;
            }
            try {
                records[subject.get()] = software_record(*software);
            } catch (const BadInput& error) {
                cell->refuse(error.what());
            }
        }
    }
    Evaluator evaluator(jobs);
    for (const Subject* design : designs) {
        evaluator.submit(std::get<Job>(design->job), [&records, design](const Record& record) {
            records[design] = record.to_json();
        });
    }
    evaluator.finish();
    return records;
}

/// Empty if all of the cell's designs ran and agreed with the reference.
std::string failure_of(const PublishedCell& cell, const Records& records) {
    for (const auto& [name, subject] : cell.subjects) {
        const Json& record = records.at(subject.get());
        if (record["status"] == "ok") continue;
        const std::string reason = record.value("reason", "a product is not the reference's");
        if (record["status"] == "infeasible") throw BadInput(reason);
        return fmt::format("{}: {}: {}", subject->text, record["status"].get<std::string>(),
                           reason);
    }
    return "";
}

Json value_of(const std::string& expression, const PublishedCell& cell, const Records& records) {
    return evaluate_expression(expression, [&](const Path& path) {
        const bool names_other = path.size() > 1 && cell.subjects.contains(path[0]);
        const Json& record = records.at(cell.subjects.at(names_other ? path[0] : "").get());
        return follow_path(record, Path(path.begin() + (names_other ? 1 : 0), path.end()));
    });
}

/// Text that stands for a number or an element is compared as that: "3,728", "0x001B".
Json printed_in_the_form_of(const Json& ours, const PublishedCell& cell) {
    if (!cell.printed.is_string()) return cell.printed;
    if (ours.is_number() && cell.number) return json_number(cell.number->value);
    const bool is_element = ours.is_string() && ours.get<std::string>().starts_with("0x");
    return is_element ? Json(Bits::from_hex(cell.printed_text).to_hex()) : cell.printed;
}

bool is_within_tolerance(const ComparedCell& row) {
    if (row.cell->tolerance == 0 || !row.ours.is_number() || !row.expected.is_number())
        return false;
    const double expected = row.expected;
    return std::abs(row.ours.get<double>() - expected) <= row.cell->tolerance * std::abs(expected);
}

bool is_as_printed(const ComparedCell& row) {
    const PublishedCell& cell = *row.cell;
    return row.ours == row.expected || (cell.formula.empty() && cell.number &&
                                        row.ours.is_number() && cell.number->stands_for(row.ours));
}

void judge(ComparedCell& row, const Records& records) {
    const PublishedCell& cell = *row.cell;
    row.verdict = Verdict::unexplained;
    row.note = failure_of(cell, records);
    if (!row.note.empty()) return;
    row.ours = value_of(cell.metric, cell, records);
    row.expected = cell.formula.empty() ? printed_in_the_form_of(row.ours, cell)
                                        : value_of(cell.formula, cell, records);
    if (!cell.estimate.empty()) {
        row.verdict = Verdict::estimate;
        row.note = cell.estimate;
    } else if (is_within_tolerance(row)) {
        row.verdict = Verdict::match;
        row.note = fmt::format("Within {:g}%.", 100 * cell.tolerance);
    } else if (is_as_printed(row)) {
        row.verdict = Verdict::match;
    } else if (!cell.differs.empty()) {
        row.verdict = Verdict::differs;
        row.note = cell.differs;
    } else {
        row.note = "The values differ, and the cell has no 'differs' to say why.";
    }
    if (!cell.formula.empty()) {
        append_sentence(
            row.note, fmt::format("The formula is evaluated for {}.", cell.subjects.at("")->text));
    }
}

/// Ratios to the first figure, and how many pairs of figures are in the printed order. Pairs that
/// are printed equal have no order.
void relate(const std::vector<ComparedCell*>& series) {
    int ordered = 0;
    int kept = 0;
    for (const ComparedCell* low : series) {
        for (const ComparedCell* high : series) {
            if (low->expected >= high->expected) continue;
            ++ordered;
            kept += low->ours < high->ours ? 1 : 0;
        }
    }
    const ComparedCell& base = *series.front();
    for (ComparedCell* row : series) {
        if (base.expected != 0 && base.ours != 0) {
            row->ratios = {base.cell->id,
                           rounded(row->expected.get<double>() / base.expected.get<double>()),
                           rounded(row->ours.get<double>() / base.ours.get<double>())};
        }
        if (ordered == 0) continue;
        append_sentence(row->note, fmt::format("Order of {}: ours is as printed in {} of {} {}.",
                                               base.cell->series, kept, ordered,
                                               ordered == 1 ? "pair" : "pairs"));
    }
}

void relate_series(std::vector<ComparedCell>& rows) {
    std::map<std::pair<const Paper*, std::string>, std::vector<ComparedCell*>> all;
    for (ComparedCell& row : rows) {
        if (!row.cell->series.empty() && row.expected.is_number() && row.ours.is_number()) {
            all[{row.paper, row.cell->series}].push_back(&row);
        }
    }
    for (const auto& [key, series] : all) {
        if (series.size() > 1) relate(series);
    }
}

}  // namespace

std::string_view name_of(Verdict verdict) {
    constexpr std::array names{"match", "differs", "estimate", "quoted", "unexplained"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::vector<ComparedCell> compare(const std::vector<Paper>& papers,
                                  const ComparisonOptions& options) {
    const auto is_measured = [&](const PublishedCell& cell) {
        return cell.quoted.empty() && (options.with_large || !cell.large);
    };
    std::vector<ComparedCell> rows;
    std::vector<const PublishedCell*> measured;
    for (const Paper& paper : papers) {
        for (const PublishedCell& cell : paper.cells) {
            rows.push_back({.paper = &paper, .cell = &cell, .expected = cell.printed});
            if (is_measured(cell)) measured.push_back(&cell);
        }
    }
    const Records records = measure(measured, options.jobs);
    for (ComparedCell& row : rows) {
        const PublishedCell& cell = *row.cell;
        try {
            if (is_measured(cell)) {
                judge(row, records);
            } else {
                row.note = cell.quoted.empty() ? "Measured only with --all." : cell.quoted;
            }
        } catch (const BadInput& error) {
            cell.refuse(error.what());
        }
        append_sentence(row.note, cell.note);
    }
    relate_series(rows);
    return rows;
}

}  // namespace gfsim::explore
