#include "explore/sweep/synthesis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "explore/cli/progress.hpp"
#include "explore/cli/table.hpp"
#include "explore/point/design_text.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/store.hpp"
#include "explore/sweep/survey.hpp"
#include "explore/synthesis/synthesize.hpp"
#include "explore/synthesis/tool.hpp"

namespace gfsim::explore {
namespace {

using Extent = SynthesisPlan::Extent;

Extent read_extent(const JsonNode* node) {
    if (node == nullptr) return Extent::none;
    const std::vector<std::string> names{"none", "pareto", "all"};
    const auto found = std::ranges::find(names, lower_case(node->text()));
    if (found == names.end()) node->refuse(unknown_name("choice", node->text(), names));
    return static_cast<Extent>(found - names.begin());
}

const CellLibrary* library_for(const Config& config, const PlannedPoint& point) {
    const auto found =
        config.synthesis.libraries.find(config.technology(point.index)->figures.name);
    return found != config.synthesis.libraries.end() ? found->second.get() : nullptr;
}

std::vector<bool> wanted_rows(Store& store, const Config& config, const std::vector<Digest>& rows,
                              bool is_shard) {
    if (config.synthesis.extent == Extent::pareto) {
        // A shard cannot see whether the whole sweep will split a group, so it keeps all apart.
        Goals goals = config.goals;
        if (is_shard)
            goals.group_by.insert(goals.group_by.end(), goals.split_by.begin(),
                                  goals.split_by.end());
        return survey_rows(store, rows, goals).on_front;
    }
    std::vector<bool> wanted;
    wanted.reserve(rows.size());
    for (const Digest& key : rows) wanted.push_back(store.at(key).status() == Status::ok);
    return wanted;
}

}  // namespace

std::string SynthesisPlan::identity() const {
    std::string text = std::to_string(static_cast<int>(extent));
    for (const auto& [technology, library] : libraries) text += library->digest;
    return text;
}

SynthesisPlan read_synthesis_plan(const JsonNode& root, const Goals& goals,
                                  const std::vector<TechnologyPtr>& technologies,
                                  const std::filesystem::path& folder) {
    SynthesisPlan plan{read_extent(root.find("synthesize"))};
    for (const auto& [estimate, field] : synthesized_fields) {
        if (!goals.names(field) || plan.extent == Extent::all) continue;
        root.refuse(fmt::format(R"({} is a goal, which needs "synthesize": "all")", field));
    }
    std::vector<std::string> names;
    for (const TechnologyPtr& technology : technologies) {
        if (!technology->figures.fabric) names.push_back(technology->figures.name);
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
        const std::filesystem::path path = folder / file.text();
        if (by_name || !library) library = file.blaming([&] { return load_cell_library(path); });
        plan.libraries[name] = library;
    }
    return plan;
}

std::string tool_versions(const Config& config) {
    if (config.synthesis.extent == Extent::none) return "";
    const std::string mapper = version_of(yosys);
    return config.synthesis.libraries.empty() ? mapper : mapper + "\n" + version_of(opensta);
}

bool synthesize_rows(Store& store, const Config& config, const Plan& plan, const std::string& tools,
                     int jobs, std::vector<Digest>& rows) {
    if (config.synthesis.extent == Extent::none) return true;
    const auto key_of = [&](std::size_t row) {
        const CellLibrary* library = library_for(config, plan.points[row]);
        return Digest::of(plan.points[row].key.to_hex() + tools +
                          (library != nullptr ? library->digest : ""));
    };
    const std::vector<bool> wanted = wanted_rows(store, config, rows, plan.shard.count > 1);
    std::vector<std::size_t> missing;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!wanted[row]) continue;
        if (store.find(key_of(row))) {
            rows[row] = key_of(row);
        } else {
            missing.push_back(row);
        }
    }
    fmt::print(stderr, "{} already synthesised, {} to synthesise\n",
               counted(std::ranges::count(wanted, true) - std::ssize(missing), "point"),
               missing.size());

    FlowOptions options;
    options.limit_seconds = std::max(options.limit_seconds, config.limits.seconds);
    std::string failures;
    {
        Progress progress(std::ssize(missing));
        WorkerPool pool(jobs, [&] { store.commit(); });
        for (const std::size_t row : missing) {
            const Job job = config.job(plan.points[row].index);
            const Record estimate = store.at(rows[row]);
            const CellLibrary* library = library_for(config, plan.points[row]);
            pool.submit(
                [&] { return with_synthesis(estimate, job, library, options).to_json_line(); },
                config.limits,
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
        }
        pool.finish();
    }
    fmt::print(stderr, "{}", failures);
    return failures.empty();
}

void forget_synthesis_off_front(Store& store, std::vector<Digest>& rows, const Goals& goals) {
    const std::vector<bool> on_front = survey_rows(store, rows, goals).on_front;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        Record record = store.at(rows[row]);
        if (on_front[row] || !(record.number("synth_area_um2") || record.number("synth_luts"))) {
            continue;
        }
        for (const auto& [estimate, field] : synthesized_fields) record.set(field, "");
        rows[row] = Digest::of(rows[row].to_hex());
        store.put(rows[row], record);
    }
}

}  // namespace gfsim::explore
