#include "explore/sweep/sweep.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "explore/process/python.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/completion.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/publish.hpp"
#include "explore/text/progress.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

constexpr std::string_view how_to_resume = "finished points are kept, and the same command resumes";

// There is nothing to clean up: the store is sound at every moment, and workers end with their
// parent. So Ctrl-C acts at once, whatever the sweep is doing.
void say_and_stop(int signal) {
    for (const std::string_view part :
         {std::string_view("\ngfsim: interrupted; "), how_to_resume, std::string_view("\n")}) {
        if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
    }
    _exit(128 + signal);
}

void require_no_search(const Config& config, Shard shard) {
    if (shard.count == 1 || config.questions.empty()) return;
    throw BadInput(
        "--shard cannot split a search, which chooses its points as it goes; use --scheduler");
}

/// Gives the jobs that they have tried.
std::vector<Job> run_searches(std::deque<Search>& searches, Completion& completion) {
    if (!searches.empty()) completion.complete(searches);
    std::vector<Job> jobs;
    for (const Search& search : searches) {
        if (search.trials().empty()) fmt::print(stderr, "gfsim: {}\n", search.why_nothing());
        for (const Trial& trial : search.trials()) jobs.push_back(trial.job);
    }
    return jobs;
}

}  // namespace

void prepare_to_evaluate(const SweepOptions& options) {
    if (!options.scheduler.empty() && !has_python())
        throw BadInput("--scheduler: " + why_no_python());
    if (options.folder.empty()) return;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, say_and_stop);
}

std::deque<Search> begin_searches(const Config& config) {
    std::deque<Search> searches;
    Job common = config.common;
    for (const TechnologyPtr& technology : config.technologies) {
        common.technology = technology;
        for (const Question& question : config.questions)
            searches.emplace_back(question, common, config.goals);
    }
    if (config.space.size() == 0 && std::ranges::none_of(searches, &Search::has_designs))
        throw Infeasible(searches.empty() ? "there is no design to search for"
                                          : searches.front().why_nothing());
    return searches;
}

int run_sweep(const Config& config, const SweepOptions& options) {
    require_no_search(config, options.shard);
    prepare_to_evaluate(options);
    Points points(config);
    Plan plan = make_plan(points, options.shard);
    std::deque<Search> searches = begin_searches(config);
    const std::string tools = tool_versions(config);
    Store store(options.folder, Store::Access::write);
    try {
        {
            Completion completion(store, options.jobs, options.scheduler, config.common.limits);
            if (config.space.size() > 0) completion.complete(points, plan);
            points.searched = run_searches(searches, completion);
        }
        if (!points.searched.empty()) plan = make_plan(points, options.shard);
        std::vector<Digest> rows = plan.keys;
        const bool synthesized =
            synthesize_rows(store, config, points, plan, rows_to_synthesize(store, config, plan),
                            tools, options.jobs, rows);
        const int status = publish(store, rows, make_manifest(config, plan), options.with_report);
        return synthesized ? status : exit_failure;
    } catch (const BadInput&) {
        throw;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}; {}", error.what(), how_to_resume));
    }
}

std::string count_points(const Config& config, Shard shard) {
    struct Count {
        std::int64_t points = 0;
        std::int64_t infeasible = 0;
    };
    require_no_search(config, shard);
    const Plan plan = make_plan(Points(config), shard);
    std::map<std::string, Count> counts;
    Progress progress(std::ssize(plan.keys));
    find_jobs(Points(config), plan.keys, [&](std::size_t, const Job& job) {
        Count& count = counts[job.design.architecture->name];
        ++count.points;
        count.infeasible += job.design.feasible() ? 0 : 1;
        progress.advance(false);
    });
    Table table("lr");
    for (const auto& [name, count] : counts) {
        table.add({name, std::to_string(count.points),
                   count.infeasible > 0 ? fmt::format("({} infeasible)", count.infeasible) : ""});
    }
    std::string text = fmt::format("{} point{}\n{}", plan.keys.size(),
                                   plan.keys.size() == 1 ? "" : "s", table.to_string(2));
    for (const Question& question : config.questions) {
        text += fmt::format("and up to {} in the search {}\n",
                            question.points * config.technologies.size(), printable(question.text));
    }
    return text;
}

}  // namespace gfsim::explore
