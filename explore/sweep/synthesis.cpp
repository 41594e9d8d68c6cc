#include "explore/sweep/synthesis.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/survey.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/synthesis/tool.hpp"
#include "explore/text/progress.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

using Extent = SynthesisPlan::Extent;

Extent read_extent(const JsonNode* node) {
    if (node == nullptr) return Extent::none;
    const std::vector<std::string> names{"none", "pareto", "all"};
    const auto found = std::ranges::find(names, boost::to_lower_copy(node->text()));
    if (found == names.end()) node->refuse(unknown_name("choice", node->text(), names));
    return static_cast<Extent>(found - names.begin());
}

const CellLibrary* library_for(const Config& config, const Record& record) {
    const auto found = config.synthesis.libraries.find(record.text("technology"));
    return found != config.synthesis.libraries.end() ? found->second.get() : nullptr;
}

}  // namespace

std::string SynthesisPlan::identity() const {
    std::string text = std::to_string(static_cast<int>(extent));
    for (const auto& [technology, library] : libraries) text += library->files_digest;
    return text;
}

SynthesisPlan read_synthesis_plan(const JsonNode& root, const Goals& goals,
                                  const std::vector<TechnologyPtr>& technologies,
                                  const std::filesystem::path& folder) {
    SynthesisPlan plan{read_extent(root.find("synthesize"))};
    for (const Field& field : result_fields()) {
        if (field.estimate.empty() || !goals.names(field.name) || plan.extent == Extent::all)
            continue;
        root.refuse(fmt::format(R"({} is a goal, which needs "synthesize": "all")", field.name));
    }
    std::vector<std::string> names;
    for (const TechnologyPtr& technology : technologies) {
        if (technology->needs_library()) names.push_back(technology->name);
    }
    if (const JsonNode* unused = root.find("liberty");
        unused != nullptr && (root.find("synthesize") == nullptr || names.empty())) {
        unused->refuse(R"(nothing uses it; it is for "synthesize" with a cell library)");
    }
    if (plan.extent == Extent::none || names.empty()) return plan;

    const JsonNode& liberty = root.at("liberty");
    const bool by_name = liberty.is(JsonNode::Kind::object);
    if (by_name) liberty.allow_only(names);
    CellLibraryPtr library;
    for (const std::string& name : names) {
        const JsonNode& file = by_name ? liberty.at(name) : liberty;
        std::vector<std::filesystem::path> paths;
        for (const JsonNode& item : file.items()) paths.push_back(folder / item.text());
        if (by_name || !library) library = file.blaming([&] { return load_cell_library(paths); });
        plan.libraries[name] = library;
    }
    return plan;
}

std::string tool_versions(const Config& config) {
    if (config.synthesis.extent == Extent::none) return "";
    const std::string mapper = version_of(yosys);
    return config.synthesis.libraries.empty() ? mapper : mapper + "\n" + version_of(opensta);
}

std::vector<bool> rows_to_synthesize(Store& store, const Config& config, const Plan& plan) {
    const std::vector<Digest>& rows = plan.keys;
    if (config.synthesis.extent == Extent::none) return {};
    if (config.synthesis.extent == Extent::pareto) {
        // A shard cannot see whether the whole sweep will split a group, so it keeps all apart.
        Goals goals = config.goals;
        if (plan.shard.count > 1)
            goals.group_by.insert(goals.group_by.end(), goals.split_by.begin(),
                                  goals.split_by.end());
        return survey_rows(store, rows, goals).on_front;
    }
    std::vector<bool> wanted;
    wanted.reserve(rows.size());
    for (const Digest& key : rows) wanted.push_back(store.at(key).status() == Status::ok);
    return wanted;
}

bool synthesize_rows(Store& store, const Config& config, const JobSource& source, const Plan& plan,
                     const std::vector<bool>& wanted, const std::string& tools, int jobs,
                     std::vector<Digest>& rows) {
    if (config.synthesis.extent == Extent::none) return true;
    const auto key_of = [&](std::size_t row) {
        const CellLibrary* library = library_for(config, store.at(plan.keys[row]));
        return Digest::of(plan.keys[row].to_hex() + tools +
                          (library != nullptr ? library->files_digest : ""));
    };

    std::vector<std::size_t> missing;
    std::vector<Digest> missing_keys;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!wanted[row]) continue;
        if (store.find(key_of(row))) {
            rows[row] = key_of(row);
        } else {
            missing.push_back(row);
            missing_keys.push_back(plan.keys[row]);
        }
    }
    fmt::print(stderr, "{} already synthesised, {} to synthesise\n",
               counted(std::ranges::count(wanted, true) - std::ssize(missing), "point"),
               missing.size());

    FlowOptions options;
    options.limit_seconds = std::max(options.limit_seconds, config.common.limits.seconds);
    std::string failures;
    {
        Progress progress(std::ssize(missing));
        WorkerPool pool(jobs, [&] { store.commit(); });
        find_jobs(source, missing_keys, [&](std::size_t index, const Job& job) {
            const std::size_t row = missing[index];
            const Record estimate = store.at(rows[row]);
            const CellLibrary* library = library_for(config, estimate);
            pool.submit(
                [&] { return with_synthesis(estimate, job, library, options).to_json_line(); },
                job.limits,
                [&, row, design = short_text(job.design)](const Outcome& outcome) {
                    progress.advance(!outcome.failure.empty());
                    if (outcome.failure.empty()) {
                        rows[row] = key_of(row);
                        store.put(rows[row], Record::from_json_line(outcome.output));
                    } else {
                        failures += fmt::format("gfsim: synthesis of {} failed: {}\n", design,
                                                outcome.failure);
                    }
                });
        });
        pool.finish();
    }
    fmt::print(stderr, "{}", failures);
    return failures.empty();
}

void forget_synthesis_off_front(Store& store, std::vector<Digest>& rows, const Goals& goals) {
    const std::vector<bool> on_front = survey_rows(store, rows, goals).on_front;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        Record record = store.at(rows[row]);
        bool was_synthesized = false;
        for (const Field& field : result_fields()) {
            if (field.estimate.empty() || !record.number(field.name)) continue;
            record.set(field.name, "");
            was_synthesized = true;
        }
        if (on_front[row] || !was_synthesized) continue;
        rows[row] = Digest::of(rows[row].to_hex());
        store.put(rows[row], record);
    }
}

}  // namespace gfsim::explore
