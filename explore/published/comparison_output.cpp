#include "explore/published/comparison_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "explore/io/csv.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

using Rows = std::span<const ComparedCell>;

/// The runs of neighbouring rows that have the same key.
template <typename Key>
std::vector<Rows> runs_of(Rows rows, Key key) {
    std::vector<Rows> runs;
    while (!rows.empty()) {
        const auto end = std::ranges::find_if(
            rows, [&](const ComparedCell& row) { return key(row) != key(rows.front()); });
        runs.emplace_back(rows.begin(), end);
        rows = {end, rows.end()};
    }
    return runs;
}

std::string value_text(const Json& value) {
    if (value.is_null()) return "";
    if (value.is_string()) return printable(value.get<std::string>());
    if (!value.is_number()) return json_line(value);
    const double number = value;
    return number != 0 && std::abs(number) < 0.01 ? fmt::format("{:.3g}", number)
                                                  : readable(number);
}

/// A fraction keeps its digits as they were written, and a count gets commas as ours does.
std::string printed_text(const ComparedCell& row) {
    const PublishedCell& cell = *row.cell;
    if (cell.printed.is_null()) return "(blank)";
    const bool is_fraction = cell.number && cell.number->decimals > 0;
    std::string text = is_fraction ? printable(cell.printed_text) : value_text(cell.printed);
    if (cell.formula.empty() || row.ours.is_null()) return text;
    return fmt::format("{} = {}", text, value_text(row.expected));
}

/// With enough digits to see how close it is to the printed number.
std::string our_text(const ComparedCell& row) {
    const std::optional<PrintedNumber>& printed = row.cell->number;
    if (!printed || !row.ours.is_number_float() || row.verdict == Verdict::estimate) {
        return value_text(row.ours);
    }
    const double ours = row.ours;
    const double digits =
        std::ceil(std::log10(std::abs(ours))) + std::max(printed->decimals, 0) + 1;
    return fmt::format("{:.{}g}", ours, static_cast<int>(std::clamp(digits, 6.0, 15.0)));
}

std::string factor_text(double ratio) {
    return ratio < 100 ? fmt::format("{:.3g}", ratio) : readable(std::round(ratio));
}

std::string ratio_text(const ComparedCell& row) {
    return row.ratios ? factor_text(row.ratios->printed) + " / " + factor_text(row.ratios->ours)
                      : "";
}

/// A note that several rows share is printed once.
std::string table_text(Rows rows) {
    const bool has_ratios =
        std::ranges::any_of(rows, [](const ComparedCell& row) { return row.ratios.has_value(); });
    Table table("lrr");
    table.add({"cell", "printed", "ours", "verdict", "note",
               has_ratios ? "ratio in its series, printed / ours" : ""});
    std::vector<std::string> notes;
    for (const ComparedCell& row : rows) {
        const auto place = std::ranges::find(notes, row.note) - notes.begin();
        if (!row.note.empty() && place == std::ssize(notes)) notes.push_back(row.note);
        table.add({printable(row.cell->id), printed_text(row), our_text(row),
                   std::string(name_of(row.verdict)),
                   row.note.empty() ? "" : fmt::format("[{}]", place + 1), ratio_text(row)});
    }
    const PublishedCell& first = *rows.front().cell;
    const char* separator = first.table.empty() || first.title.empty() ? "" : ": ";
    const std::string heading = printable(first.table + separator + first.title);
    std::string text = "\n" + (heading.empty() ? "" : heading + "\n") + table.to_string(2);
    for (std::size_t i = 0; i < notes.size(); ++i) {
        text += wrapped(fmt::format("[{}] {}", i + 1, printable(notes[i])), 4);
    }
    return text;
}

std::string evidence_text(const ComparedCell& row) {
    if (row.verdict == Verdict::estimate && row.ratios) {
        return fmt::format("printed {} times {}, ours {} times", factor_text(row.ratios->printed),
                           printable(row.ratios->base_id), factor_text(row.ratios->ours));
    }
    return "printed " + printed_text(row) + (row.ours.is_null() ? "" : ", ours " + our_text(row));
}

/// The rows that `headline` has a text for, gathered under it.
template <typename Headline>
std::string digest_text(std::string_view heading, Rows rows, Headline headline) {
    std::vector<std::pair<std::string, Table>> entries;
    for (const ComparedCell& row : rows) {
        if (headline(row).empty()) continue;
        const std::string text = printable(fmt::format("{}: {}", row.paper->name, headline(row)));
        auto entry = std::ranges::find(entries, text, &std::pair<std::string, Table>::first);
        if (entry == entries.end()) entry = entries.emplace(entry, text, Table());
        entry->second.add({printable(row.cell->id), evidence_text(row)});
    }
    std::string text = entries.empty() ? "" : fmt::format("{}\n", heading);
    for (const auto& [title, table] : entries) {
        text += wrapped(title, 2) + table.to_string(6) + "\n";
    }
    return text;
}

/// A finding stands only while its cell fails to match.
std::string finding_of(const ComparedCell& row) {
    return row.verdict == Verdict::match ? "" : row.cell->finding;
}

std::string totals_text(const std::vector<Rows>& papers) {
    Table table("lrrrrr");
    std::vector<std::string> heading{"paper"};
    constexpr std::array verdicts{Verdict::match, Verdict::differs, Verdict::estimate,
                                  Verdict::quoted, Verdict::unexplained};
    for (const Verdict verdict : verdicts) heading.emplace_back(name_of(verdict));
    table.add(heading);
    for (const Rows paper : papers) {
        std::vector<std::string> line{printable(paper.front().paper->name)};
        for (const Verdict verdict : verdicts) {
            line.push_back(
                std::to_string(std::ranges::count(paper, verdict, &ComparedCell::verdict)));
        }
        table.add(line);
    }
    return "Cells\n" + table.to_string(2);
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json row_json(const ComparedCell& row) {
    const PublishedCell& cell = *row.cell;
    return {{"paper", row.paper->name},
            {"id", cell.id},
            {"printed", cell.printed},
            {"ours", row.ours},
            {"verdict", name_of(row.verdict)},
            {"note", row.note},
            {"table", text_or_null(cell.table)},
            {"design", cell.subjects.empty() ? Json() : Json(cell.subjects.at("")->text)},
            {"metric", text_or_null(cell.metric)},
            {"formula_value", cell.formula.empty() || row.ours.is_null() ? Json() : row.expected},
            {"relative_to", row.ratios ? Json(row.ratios->base_id) : Json()},
            {"printed_ratio", row.ratios ? Json(row.ratios->printed) : Json()},
            {"our_ratio", row.ratios ? Json(row.ratios->ours) : Json()},
            {"finding", text_or_null(finding_of(row))},
            {"printed_text", text_or_null(cell.printed_text)},
            {"title", text_or_null(cell.title)},
            {"row", cell.row ? Json(cell.row->text) : Json()},
            {"row_number", cell.row ? Json(cell.row->number) : Json()},
            {"column", cell.column ? Json(cell.column->text) : Json()},
            {"column_number", cell.column ? Json(cell.column->number) : Json()}};
}

Cell csv_cell(const Json& value) {
    if (value.is_null()) return {};
    if (value.is_number()) return value.get<double>();
    return value.is_string() ? value.get<std::string>() : json_line(value);
}

}  // namespace

std::string comparison_text(const std::vector<ComparedCell>& rows) {
    const std::vector<Rows> papers =
        runs_of(rows, [](const ComparedCell& row) { return row.paper; });
    std::string text;
    for (const Rows paper : papers) {
        text += fmt::format("== {} ==\n", printable(paper.front().paper->name));
        if (const std::string& citation = paper.front().paper->citation; !citation.empty()) {
            text += wrapped(printable(citation), 0);
        }
        const auto table_of = [](const ComparedCell& row) {
            return row.cell->table + "\n" + row.cell->title;
        };
        for (const Rows table : runs_of(paper, table_of)) text += table_text(table);
        text += "\n";
    }
    const auto unexplained = [](const ComparedCell& row) {
        return row.verdict == Verdict::unexplained ? row.note : "";
    };
    return text + digest_text("Findings", rows, finding_of) +
           digest_text("UNEXPLAINED", rows, unexplained) + totals_text(papers);
}

Json comparison_json(const std::vector<ComparedCell>& rows) {
    Json list = Json::array();
    for (const ComparedCell& row : rows) list.push_back(row_json(row));
    return list;
}

std::string comparison_csv(const Json& rows) {
    std::string text;
    for (const Json& row : rows) {
        std::vector<Cell> names;
        std::vector<Cell> cells;
        for (const auto& member : row.items()) {
            names.emplace_back(member.key());
            cells.push_back(csv_cell(member.value()));
        }
        if (text.empty()) text = csv_line(names);
        text += csv_line(cells);
    }
    return text;
}

FileKind comparison_json_file() {
    return {[](std::string_view start) {
        // A first cell with long texts may go on beyond what is shown here.
        const std::size_t end_of_cell = start.find("\n  }");
        return start.starts_with("[\n  {\n    \"paper\": ") &&
               (end_of_cell == start.npos || start.find("\n    \"our_ratio\": ") < end_of_cell);
    }};
}

FileKind comparison_csv_file() {
    return starting_with("paper,id,printed,ours,verdict,note,table,design,metric,formula_value,");
}

}  // namespace gfsim::explore
