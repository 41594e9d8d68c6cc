#include "explore/sweep/sweep.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "explore/process/python.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/engines.hpp"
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

/// A failure may have been the machine's, so it is tried again, unless the point passed a limit
/// that still stands.
bool is_settled(const Record& record, const Limits& limits) {
    const std::string reason = record.text("reason");
    return record.status() != Status::failed || reason == limits.time_failure() ||
           reason == limits.memory_failure();
}

/// Evaluates what a store lacks.
class Completion {
public:
    Completion(Store& store, const JobSource& source, const Limits& limits,
               const SweepOptions& options)
        : store_(store), source_(source), limits_(limits) {
        const auto commit = [&store] { store.commit(); };
        engine_ = options.scheduler.empty() ? local_engine(options.jobs, commit)
                                            : cluster_engine(options.scheduler, commit);
    }

    void complete(const Plan& plan) {
        std::vector<Digest> keys;
        std::vector<Digest> circuits;
        for (std::size_t i = 0; i < plan.keys.size(); ++i) {
            if (is_stored(plan.keys[i])) continue;
            keys.push_back(plan.keys[i]);
            circuits.push_back(plan.circuits[i]);
        }
        const auto note = [](const std::string& line) { std::fputs(line.c_str(), stderr); };
        note(fmt::format("{}: {} already stored, {} to evaluate\n",
                         counted(std::ssize(plan.keys), "point"),
                         readable(plan.keys.size() - keys.size()), readable(keys.size())));
        if (keys.empty()) return;
        const std::string points = counted(std::ssize(keys), "point");
        double seconds = evaluate(repeated(std::move(circuits)), /*as_circuits=*/true);
        seconds += evaluate(std::move(keys), /*as_circuits=*/false);
        note(fmt::format("evaluated {} in {}\n", points, duration_text(seconds)));
    }

private:
    static std::vector<Digest> repeated(std::vector<Digest> keys) {
        std::ranges::sort(keys);
        std::vector<Digest> repeats;
        for (std::size_t i = 1; i < keys.size(); ++i) {
            if (keys[i] == keys[i - 1] && (i == 1 || keys[i] != keys[i - 2]))
                repeats.push_back(keys[i]);
        }
        return repeats;
    }

    bool is_stored(const Digest& key) {
        const std::optional<Record> record = store_.find(key);
        return record && is_settled(*record, limits_);
    }

    /// Returns the seconds that it took.
    double evaluate(std::vector<Digest> keys, bool as_circuits) {
        std::erase_if(keys, [&](const Digest& key) { return is_stored(key); });
        Progress progress(std::ssize(keys), as_circuits ? "circuit" : "point");
        const auto submit = [&](std::size_t index, Job job) {
            job.costed = store_.find(job.on_default_platform().key());
            if (job.costed && job.costed->status() != Status::ok) job.costed.reset();
            engine_->submit(job, [&, index](const Record& record) {
                store_.put(keys[index], record);
                progress.advance(record.status() == Status::failed ||
                                 record.status() == Status::mismatch);
            });
        };
        find_jobs(source_, keys, submit, as_circuits);
        engine_->finish();
        store_.commit();
        return progress.elapsed_seconds();
    }

    Store& store_;
    const JobSource& source_;
    const Limits& limits_;
    std::unique_ptr<Engine> engine_;
};

}  // namespace

int run_sweep(const Config& config, const SweepOptions& options) {
    if (!options.scheduler.empty() && !has_python())
        throw BadInput("--scheduler: " + why_no_python());
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, say_and_stop);
    const Plan plan = make_plan(Grid(config), options.shard);
    const std::string tools = tool_versions(config);
    Store store(options.folder, Store::Access::write);
    try {
        Completion(store, Grid(config), config.common.limits, options).complete(plan);
        std::vector<Digest> rows = plan.keys;
        const bool synthesized = synthesize_rows(store, config, plan, tools, options.jobs, rows);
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
    const Plan plan = make_plan(Grid(config), shard);
    std::map<std::string, Count> counts;
    Progress progress(std::ssize(plan.keys));
    find_jobs(Grid(config), plan.keys, [&](std::size_t, const Job& job) {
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
    return fmt::format("{} point{}\n{}", plan.keys.size(), plan.keys.size() == 1 ? "" : "s",
                       table.to_string(2));
}

}  // namespace gfsim::explore
