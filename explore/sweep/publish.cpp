#include "explore/sweep/publish.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <set>

#include "base/files.hpp"
#include "explore/process/python.hpp"
#include "explore/store/folder.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/summary.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

struct TableFile {
    explicit TableFile(const fs::path& path) : file(path, result_table()) {}

    void write(std::string_view line) {
        file.write(line);
        checksum.add(line);
    }

    OutputFile file;
    Checksum checksum;
};

void write_tables(Store& store, std::span<const Digest> rows, const Manifest& manifest,
                  const Survey& survey) {
    const std::string earlier = store.meta(table_checksums_key);
    // Again, since a sweep can take hours.
    require_unedited_tables(store.folder(), earlier);
    TableFile results(store.folder() / "results.csv");
    TableFile pareto(store.folder() / "pareto.csv");
    std::vector<Cell> cells;
    cells.reserve(survey.columns.size());
    for (const Column& column : survey.columns) cells.emplace_back(column.name);
    results.write(csv_line(cells));
    pareto.write(csv_line(cells));
    const std::vector<Metric>& metrics = manifest.goals.metrics;
    Json metric_values = Json::object();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Record record = store.at(rows[row]);
        auto cell = cells.begin();
        for (const Column& column :
             std::span(survey.columns).first(cells.size() - metrics.size() - 1))
            *cell++ = record.cell(column.name);
        for (const Metric& metric : metrics) {
            const std::optional<double> value = manifest.goals.value(record, metric.name);
            *cell++ = value ? Cell(*value) : Cell();
            metric_values[metric.name].push_back(value ? Json(*value) : Json());
        }
        cells.back() = survey.on_front[row] ? "true" : "false";
        const std::string line = csv_line(cells);
        results.write(line);
        if (survey.on_front[row]) pareto.write(line);
    }
    // Everything that needs room on the disk comes before the files are replaced.
    results.file.flush();
    pareto.file.flush();
    // The earlier files are still there if the process ends before they are replaced.
    auto checksums = Json::parse(earlier.empty() ? "[]" : earlier).get<std::set<std::string>>();
    checksums.insert({results.checksum.to_hex(), pareto.checksum.to_hex()});
    auto meta = meta_rows(manifest, survey.columns, metric_values);
    meta[table_checksums_key] = json_line(checksums);
    store.set_rows(rows, survey.on_front, meta);
    results.file.commit();
    pareto.file.commit();
}

int write_report(const fs::path& folder, bool wanted, std::FILE* listing) {
    const fs::path report = folder / "report.html";
    if (wanted && has_python()) {
        const int status = render_report(folder);
        if (status == exit_success) fmt::print(listing, "{}\n", report.string());
        return status == exit_success ? exit_success : exit_failure;
    }
    std::fflush(stdout);
    if (wanted) fmt::print(stderr, "gfsim: no report was written: {}\n", why_no_python());
    if (fs::exists(report)) {
        fmt::print(stderr, "gfsim: {} is from an earlier run; 'gfsim report' renews it\n",
                   report.string());
    }
    return exit_success;
}

}  // namespace

int publish(Store& store, std::span<const Digest> rows, const Manifest& manifest, bool with_report,
            Voice voice) {
    const Survey survey = survey_rows(store, rows, manifest.goals);
    write_tables(store, rows, manifest, survey);
    std::FILE* const listing = voice == Voice::summary ? stdout : stderr;
    if (voice == Voice::summary) fmt::print("{}", summary_text(store, rows, manifest, survey));
    fmt::print(listing, "{}\n{}\n", (store.folder() / "results.csv").string(),
               (store.folder() / "pareto.csv").string());
    const int report_status = write_report(store.folder(), with_report, listing);
    const bool all_sound = survey.count(Status::failed) + survey.count(Status::mismatch) == 0;
    return all_sound ? report_status : exit_failure;
}

int render_report(const fs::path& folder, const std::vector<std::string>& options) {
    // Python would take a folder whose name begins with a dash for an option.
    const fs::path argument = folder.string().starts_with('-') ? "." / folder : folder;
    std::vector<std::string> arguments{"render", argument};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Ending ending = start_program(python_launch(arguments)).wait();
    // With these, Python has said why.
    if (ending.signal == 0 && ending.exit_status <= exit_bad_input) return ending.exit_status;
    fmt::print(stderr, "gfsim: the report was not written, since Python {}; the results are safe\n",
               ending.to_string());
    return exit_failure;
}

}  // namespace gfsim::explore
