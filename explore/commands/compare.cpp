#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/installation.hpp"
#include "explore/process/python.hpp"
#include "explore/published/comparison_output.hpp"
#include "explore/store/folder.hpp"
#include "explore/sweep/publish.hpp"

namespace gfsim::explore {
namespace {

/// Neither file has a place for a seal, but each shows whether the other was edited.
void require_matching_files(const std::filesystem::path& folder) {
    std::ifstream list(folder / "compare.json");
    std::ifstream table(folder / "compare.csv");
    if (!list || !table) return;
    const Json rows = Json::parse(list, nullptr, /*allow_exceptions=*/false);
    if (rows.is_array() && comparison_csv(rows) == std::string(std::istreambuf_iterator(table), {}))
        return;
    throw BadInput(
        fmt::format("compare.csv or compare.json in {} was edited after gfsim wrote it; move them, "
                    "or write somewhere else",
                    folder.string()));
}

void require_replaceable_output(const std::filesystem::path& folder) {
    require_replaceable(folder / "compare.csv", comparison_csv_file());
    require_replaceable(folder / "compare.json", comparison_json_file());
    require_replaceable(folder / "report.html", report_page());
    require_matching_files(folder);
}

/// False if the report failed. Without Python there is none, which is no failure.
bool write_folder(const std::filesystem::path& folder, const std::vector<ComparedCell>& rows) {
    std::fflush(stdout);
    const Json list = comparison_json(rows);
    write_file(folder / "compare.csv", comparison_csv_file(), comparison_csv(list));
    write_file(folder / "compare.json", comparison_json_file(), json_document(list));
    if (has_python()) return render_report(folder, {"--comparison"}) == exit_success;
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
    if (arguments.has("out")) require_replaceable_output(arguments.text("out"));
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
            {"out", "DIR",
             "also write compare.csv, compare.json, report.html and the tables in LaTeX"},
            jobs_option(),
            json_option(),
        },
    .run = compare_tables,
});

}  // namespace
}  // namespace gfsim::explore
