#include "explore/sweep/summary.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>

#include "explore/point/design_text.hpp"
#include "explore/point/record_text.hpp"
#include "explore/store/store.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t max_listed_front_points = 10;

std::string variation(const Record& record) {
    if (!latency_varies(record)) return "";
    return fmt::format("latency varies: {} to {}",
                       readable(record.number("latency_min_cycles").value_or(0)),
                       quantity(record, "latency_max_cycles"));
}

class Summary {
public:
    Summary(Store& store, std::span<const Digest> rows, const Manifest& manifest)
        : store_(store), rows_(rows), manifest_(manifest) {}

    std::string group_text(const Group& group) {
        std::string text =
            fmt::format("\n{}: {} of {} on the front",
                        group.label.empty() ? "all designs" : printable(group.label),
                        readable(group.front.size()), counted(group.points, "point"));
        if (group.admitted == 0)
            return text + "; none meets the constraints\n" + timing_note(group);
        if (group.front.empty()) {
            text += "; none has all of " + printable(names_text(manifest_.goals.objectives)) + "\n";
        } else {
            text += "\n" + front_table(group.front).to_string(2);
        }
        Table picks("l" + std::string(manifest_.goals.objectives.size(), 'r'));
        for (const Pick& pick : group.picks) picks.add(pick_cells(pick));
        return text + "\n" + picks.to_string(2) + timing_note(group);
    }

    /// Only for the condition that the user did not write.
    std::string timing_note(const Group& group) const {
        if (group.wrongly_timed == 0 || manifest_.goals.timing != TimingGoal::constant_if_secret)
            return "";
        return wrapped(
            fmt::format(
                R"(The time of {} may give the secret away. To admit such designs to the front, give "constraints": {{"constant_time": "any"}}.)",
                counted(group.wrongly_timed, "point")),
            2);
    }

    std::string trouble_text(Status status, const Tally& tally) {
        std::string text =
            fmt::format("\n{}: {}\n", name_of(status), counted(tally.count, "point"));
        for (const std::size_t row : tally.first_rows) {
            const Record record = store_.at(rows_[row]);
            text += fmt::format("  {}\n{}", short_text(record),
                                wrapped(printable(record.text("reason")), 4));
        }
        const std::int64_t unlisted = tally.count - std::ssize(tally.first_rows);
        if (unlisted > 0)
            text += fmt::format("  and {} more, in results.csv\n", readable(unlisted));
        return text;
    }

private:
    /// A long front is shown by its ends and evenly spaced points between them.
    Table front_table(const std::vector<std::size_t>& front) {
        const auto objectives =
            manifest_.goals.objectives_for(kind_of(store_.at(rows_[front.front()])));
        Table table(std::string(objectives.size(), 'r'));
        std::vector<std::string> heading(objectives.size());
        std::ranges::transform(objectives, heading.begin(), [](const Objective& objective) {
            return printable(objective.name);
        });
        table.add(heading);
        const std::size_t listed = std::min(front.size(), max_listed_front_points);
        for (std::size_t i = 0; i < listed; ++i) {
            const std::size_t place = i == 0 ? 0 : i * (front.size() - 1) / (listed - 1);
            const Record record = store_.at(rows_[front[place]]);
            std::vector<std::string> cells;
            cells.reserve(objectives.size() + 1);
            for (const Objective& objective : objectives) {
                cells.push_back(
                    readable(manifest_.goals.value(record, objective.name).value_or(0)));
            }
            cells.push_back(short_text(record));
            cells.push_back(variation(record));
            table.add(std::move(cells));
        }
        if (listed < front.size()) {
            std::vector<std::string> cells(objectives.size());
            cells.push_back(fmt::format("and {} between these, in pareto.csv",
                                        readable(front.size() - listed)));
            table.add(std::move(cells));
        }
        return table;
    }

    std::vector<std::string> pick_cells(const Pick& pick) {
        const Record record = store_.at(rows_[pick.row]);
        std::vector cells{printable(pick.title) +
                          (latency_varies(record) ? " (latency varies)" : "")};
        for (const auto& [name, is_maximised] : manifest_.goals.objectives_for(kind_of(record))) {
            cells.push_back(find_field(name) != nullptr
                                ? quantity(record, name)
                                : readable(manifest_.goals.value(record, name).value_or(0)));
        }
        cells.push_back("gfsim run " + run_arguments(record, manifest_));
        return cells;
    }

    Store& store_;
    std::span<const Digest> rows_;
    const Manifest& manifest_;
};

}  // namespace

std::string summary_text(Store& store, std::span<const Digest> rows, const Manifest& manifest,
                         const Survey& survey) {
    Summary summary(store, rows, manifest);
    std::string text = printable(manifest.name);
    if (manifest.shard.count > 1) {
        text += fmt::format(" (shard {} of {})", manifest.shard.index, manifest.shard.count);
    }
    text += "\n";
    for (const Group& group : survey.groups) text += summary.group_text(group);
    std::vector<std::string> counts;
    for (const auto& [status, tally] : survey.tallies) {
        if (status != Status::ok) text += summary.trouble_text(status, tally);
        counts.push_back(fmt::format("{} {}", readable(tally.count), name_of(status)));
    }
    return text + fmt::format("\n{}{}{}\n", counted(std::ssize(rows), "point"),
                              counts.empty() ? "" : ": ", boost::join(counts, ", "));
}

}  // namespace gfsim::explore
