#include "explore/sweep/find.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/exit_status.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/scaling.hpp"
#include "explore/search/answer_text.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/completion.hpp"
#include "explore/sweep/publish.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// Which fields an operation has, its designs show.
void require_figures(const Search& search) {
    const std::vector<Trial>& trials = search.trials();

    const auto is_had = [&](const std::string& name) {
        return std::ranges::any_of(trials, [&](const Trial& trial) {
            return search.goals().value(regardless_of_clock(trial.record), name).has_value();
        });
    };
    if (!is_had("latency_cycles")) return;
    std::vector<std::string> had = goal_names(true, search.question().architectures);
    std::erase_if(had, [&](const std::string& name) { return !is_had(name); });
    for (const Field& field : result_fields()) {
        if (!search.goals().names(field.name) || is_had(std::string(field.name))) continue;
        throw BadInput(fmt::format("op={}: {}", search.question().operation,
                                   unknown_name("numeric field", field.name, had)));
    }
    for (const Metric& metric : search.goals().metrics) {
        if (!is_had(metric.name))
            throw BadInput(fmt::format("{} has a value for no design", quote(metric.name)));
    }
}

/// The trials that may meet the conditions once they are synthesised, the best first. Each has more
/// margin than those before it in some condition, or is better in some other objective.
std::vector<Trial> synthesis_candidates(const Search& search) {
    constexpr std::size_t at_least = 4;
    Goals goals = search.goals();
    std::vector<Objective> axes = goals.objectives;
    for (const Constraint& constraint : goals.constraints) {
        if (!goals.is_parameter(constraint.field))
            axes.push_back({constraint.field, !constraint.max});
    }
    // An estimate can be too high as well, but each try costs a synthesis.
    constexpr double hopeful_miss = 0.02;
    std::vector<Trial> left;
    for (const double most :
         {hopeful_miss, search.trials().front().job.technology->worst_path_error}) {
        if (left.size() >= at_least) break;
        left.clear();
        std::ranges::copy_if(search.trials(), std::back_inserter(left), [&](const Trial& trial) {
            return trial.record.status() == Status::ok && goals.admit_timing(trial.record) &&
                   miss_of(trial.record, goals).value_or(1) <= std::max(most, hopeful_miss);
        });
    }
    goals.constraints.clear();
    std::vector<Trial> candidates;
    while (candidates.size() < at_least) {
        const std::vector<Trial> layer = front_of(left, goals, axes);
        if (layer.empty()) break;
        candidates.insert(candidates.end(), layer.begin(), layer.end());
        std::erase_if(left, [&](const Trial& trial) {
            return std::ranges::any_of(layer, [&](const Trial& other) {
                return goals.costs(other.record) == goals.costs(trial.record);
            });
        });
    }
    return candidates;
}

class Inquiry {
public:
    Inquiry(const Config& config, const SweepOptions& options, Store& store)
        : config_(config), options_(options), store_(store), points_(config) {}

    int answer(std::deque<Search>& searches, const std::string& tools, bool as_json) {
        Search& search = searches.front();
        Completion completion(store_, options_.jobs, options_.scheduler, config_.common.limits);
        completion.complete(searches);
        require_figures(search);
        for (const Trial& trial : search.trials()) points_.searched.push_back(trial.job);

        Answer answer = answer_of(search, search.trials(), false);
        std::optional<std::string> on_instances;
        if (const std::optional<Job> job = better_by_instances(search, answer)) {
            points_.searched.push_back(*job);
            on_instances = instances_note(search, answer, completion.record_of(*job), command_of_);
        }
        const Plan plan = make_plan(points_, {});
        rows_ = plan.keys;
        if (config_.synthesis.extent != SynthesisPlan::Extent::none)
            answer = confirmed(search, plan, tools);
        std::ranges::move(cautions(search, answer, command_of_), std::back_inserter(answer.notes));
        if (on_instances) answer.notes.push_back(*on_instances);

        fmt::print("{}",
                   as_json ? json_document(answer_json(search, answer, rows_.size(), arguments_of_))
                           : answer_text(search, answer, rows_.size(), command_of_));
        std::fflush(stdout);
        report_trouble(search);
        if (!options_.folder.empty() && publish(store_, rows_, make_manifest(config_, plan),
                                                options_.with_report, Voice::aside) != exit_success)
            return exit_failure;
        return is_sound_ ? exit_success : exit_failure;
    }

private:
    /// Synthesises a few candidates at a time, until one meets the conditions.
    Answer confirmed(const Search& search, const Plan& plan, const std::string& tools) {
        constexpr std::size_t at_a_time = 4;
        constexpr std::size_t at_most = 12;
        const std::vector<Trial> candidates = synthesis_candidates(search);
        std::vector<Trial> trials = search.trials();
        Answer answer = answer_of(search, trials, true);
        std::size_t next = 0;
        for (bool is_met = false;
             !is_met && is_sound_ && next < std::min(candidates.size(), at_most);) {
            std::vector<bool> wanted(rows_.size());
            for (const std::size_t end = std::min(next + at_a_time, candidates.size()); next < end;
                 ++next)
                wanted[std::ranges::find(plan.keys, candidates[next].job.key()) -
                       plan.keys.begin()] = true;
            is_sound_ = synthesize_rows(store_, config_, points_, plan, wanted, tools,
                                        options_.jobs, rows_);
            for (std::size_t row = 0; row < trials.size(); ++row)
                trials[row].record = store_.at(rows_[row]);
            answer = answer_of(search, trials, true);
            is_met = !answer.front.empty();
        }
        if (rows_ == plan.keys) {
            answer.notes.emplace_back("Nothing was synthesised, so these are estimates.");
        } else {
            answer.notes.push_back(fmt::format(
                "The {} of the search {} synthesised, and the areas and delays shown are of that.",
                next == 1 ? "best design" : fmt::format("{} best designs", next),
                next == 1 ? "was" : "were"));
        }
        return answer;
    }

    void report_trouble(const Search& search) {
        for (const Trial& trial : search.trials()) {
            const Status status = trial.record.status();
            if (status != Status::mismatch && status != Status::failed) continue;
            fmt::print(stderr, "gfsim: {}: {}: {}\n", short_text(trial.job.design), name_of(status),
                       printable(trial.record.text("reason")));
            is_sound_ = false;
        }
    }

    const Config& config_;
    const SweepOptions& options_;
    Store& store_;
    Points points_;
    std::vector<Digest> rows_;
    bool is_sound_ = true;
    CommandOf arguments_of_ = [manifest = make_manifest(config_, {})](const Record& record) {
        return run_arguments(record, manifest);
    };
    CommandOf command_of_ = [this](const Record& record) {
        const Technology& technology = *config_.common.technology;
        if (!technology.argument.empty()) return "gfsim run " + arguments_of_(record);
        // Its figures come straight from the library, which `run` does not take.
        return "gfsim synth " + short_text(record) +
               config_.synthesis.libraries.at(technology.name)->arguments;
    };
};

}  // namespace

int run_find(const Config& config, const SweepOptions& options, bool as_json) {
    prepare_to_evaluate(options);
    std::deque<Search> searches = begin_searches(config);
    const std::string tools = tool_versions(config);
    const auto store = options.folder.empty()
                           ? std::make_unique<Store>()
                           : std::make_unique<Store>(options.folder, Store::Access::write);
    return Inquiry(config, options, *store).answer(searches, tools, as_json);
}

}  // namespace gfsim::explore
