#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/installation.hpp"
#include "explore/process/python.hpp"
#include "explore/published/comparison_output.hpp"
#include "explore/sweep/publish.hpp"

namespace gfsim::explore {
namespace {

/// compare.json marks the other files as those of an earlier comparison.
void require_no_foreign_files(const std::filesystem::path& folder) {
    const auto has = [&](const char* name) {
        std::error_code ignored;
        return std::filesystem::exists(folder / name, ignored);
    };
    const bool foreign_report = has("report.html") && !has("results.db");
    if (has("compare.json") || (!has("compare.csv") && !foreign_report)) return;
    throw BadInput(
        fmt::format("{} exists and is not gfsim's; move it, or choose another folder",
                    (folder / (foreign_report ? "report.html" : "compare.csv")).string()));
}

/// False if the report failed. Without Python there is none, which is no failure.
bool write_folder(const std::filesystem::path& folder, const std::vector<ComparedCell>& rows) {
    std::fflush(stdout);
    write_file(folder / "compare.csv", starting_with("paper,"), comparison_csv(rows));
    write_file(folder / "compare.json", starting_with("["), json_document(comparison_json(rows)));
    if (has_python()) return render_report(folder, false) == exit_success;
    fmt::print(stderr, "gfsim: no report was written: {}\n", why_no_python());
    return true;
}

int compare_tables(const Arguments& arguments) {
    const std::vector<std::string>& named = arguments.operands(0, Arguments::any_number);
    const ComparisonOptions options{.with_large = arguments.has("all"),
                                    .jobs = jobs_from(arguments)};
    std::vector<Paper> papers;
    for (const std::string& name : named.empty() ? shipped_names("published") : named) {
        papers.push_back(load_paper(name));
    }
    if (arguments.has("out")) require_no_foreign_files(arguments.text("out"));
    const std::vector<ComparedCell> rows = compare(papers, options);
    if (arguments.has("out")) make_folder(arguments.text("out"));
    fmt::print(
        "{}", arguments.has("json") ? json_document(comparison_json(rows)) : comparison_text(rows));
    const bool written = !arguments.has("out") || write_folder(arguments.text("out"), rows);
    const bool explained =
        std::ranges::count(rows, Verdict::unexplained, &ComparedCell::verdict) == 0;
    return written && explained ? exit_success : exit_failure;
}

const CommandRegistration compare_command({
    .name = "compare",
    .operands = "[PAPER|FILE]...",
    .summary = "Measure what papers print, and set the two side by side",
    .options =
        {
            {"all", "", "also measure the cells that are marked as large"},
            {"out", "DIR", "also write compare.csv, compare.json and report.html"},
            jobs_option(),
            json_option(),
        },
    .run = compare_tables,
});

}  // namespace
}  // namespace gfsim::explore
