#include "explore/sweep/sweep.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "explore/cli/progress.hpp"
#include "explore/cli/table.hpp"
#include "explore/process/python.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/engines.hpp"
#include "explore/sweep/publish.hpp"
#include "explore/sweep/store.hpp"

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

std::vector<PlannedPoint> unsettled_points(Store& store, const Plan& plan, const Limits& limits) {
    std::vector<PlannedPoint> points;
    for (const PlannedPoint& point : plan.points) {
        const std::optional<Record> record = store.find(point.key);
        if (!record || !is_settled(*record, limits)) points.push_back(point);
    }
    return points;
}

/// Returns the seconds that it took.
double evaluate_into(Store& store, const Config& config, std::span<const PlannedPoint> points,
                     const SweepOptions& options) {
    Progress progress(std::ssize(points));
    const auto take = [&](const PlannedPoint& point, const Record& record) {
        store.put(point.key, record);
        progress.advance(record.status() == Status::failed || record.status() == Status::mismatch);
    };
    const PointDone done{take, [&] { store.commit(); }};
    if (options.scheduler.empty()) {
        evaluate_locally(config, points, options.jobs, done);
    } else {
        evaluate_on_cluster(config, points, options.scheduler, done);
    }
    store.commit();
    return progress.elapsed_seconds();
}

void complete(Store& store, const Config& config, const Plan& plan, const SweepOptions& options) {
    const std::vector<PlannedPoint> points = unsettled_points(store, plan, config.limits);
    const auto note = [](const std::string& line) { std::fputs(line.c_str(), stderr); };
    note(fmt::format("{}: {} already stored, {} to evaluate\n",
                     counted(std::ssize(plan.points), "point"),
                     readable(plan.points.size() - points.size()), readable(points.size())));
    if (points.empty()) return;
    const double seconds = evaluate_into(store, config, points, options);
    note(fmt::format("evaluated {} in {}\n", counted(std::ssize(points), "point"),
                     duration_text(seconds)));
}

}  // namespace

int run_sweep(const Config& config, const SweepOptions& options) {
    if (!options.scheduler.empty() && !has_python())
        throw BadInput("--scheduler: " + why_no_python());
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, say_and_stop);
    const Plan plan = make_plan(config, options.shard);
    const std::string tools = tool_versions(config);
    Store store(options.folder, Store::Access::write);
    try {
        complete(store, config, plan, options);
        std::vector<Digest> rows;
        rows.reserve(plan.points.size());
        for (const PlannedPoint& point : plan.points) rows.push_back(point.key);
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
    const Plan plan = make_plan(config, shard);
    std::map<std::string, Count> counts;
    Progress progress(std::ssize(plan.points));
    for (const PlannedPoint& point : plan.points) {
        progress.advance(false);
        const arch::Design design = config.combination(point.index).resolve();
        Count& count = counts[design.architecture->name];
        ++count.points;
        count.infeasible += design.feasible() ? 0 : 1;
    }
    Table table("lr");
    for (const auto& [name, count] : counts) {
        table.add({name, std::to_string(count.points),
                   count.infeasible > 0 ? fmt::format("({} infeasible)", count.infeasible) : ""});
    }
    return fmt::format("{} point{}\n{}", plan.points.size(), plan.points.size() == 1 ? "" : "s",
                       table.to_string(2));
}

}  // namespace gfsim::explore
