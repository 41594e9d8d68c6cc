#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <random>

#include "arch/design.hpp"
#include "base/errors.hpp"
#include "explore/goals/pareto.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/point/evaluator.hpp"
#include "explore/process/worker_pool.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/survey.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::explore;
using Catch::Contains;

namespace {

using Rows = std::vector<std::size_t>;

Rows front_by_definition(const std::vector<double>& costs, std::size_t dimensions) {
    Rows front;
    for (std::size_t point = 0; point < costs.size(); point += dimensions) {
        bool dominated = false;
        for (std::size_t rival = 0; rival < costs.size(); rival += dimensions) {
            bool better = false;
            bool worse = false;
            for (std::size_t i = 0; i < dimensions; ++i) {
                better = better || costs[rival + i] < costs[point + i];
                worse = worse || costs[rival + i] > costs[point + i];
            }
            dominated = dominated || (better && !worse);
        }
        if (!dominated) front.push_back(point / dimensions);
    }
    return front;
}

Outcome outcome_of(const WorkerPool::Work& work, const Limits& limits = {}) {
    Outcome result;
    WorkerPool pool(1);
    pool.submit(work, limits, [&](const Outcome& outcome) { result = outcome; });
    pool.finish();
    return result;
}

Job job_for(const std::string& architecture, const arch::Settings& settings) {
    return {arch::resolve_leniently(arch::find_architecture(architecture), settings),
            load_technology("unit")};
}

}  // namespace

TEST_CASE("the front is what its definition says, in any number of dimensions") {
    std::mt19937 generator(1);
    for (std::size_t dimensions = 1; dimensions <= 4; ++dimensions) {
        for (std::size_t points = 0; points < 60; ++points) {
            std::vector<double> costs(points * dimensions);
            for (double& cost : costs) cost = generator() % 6;  // Few values make many ties.
            Rows front = pareto_front(costs, dimensions);
            std::ranges::sort(front);
            REQUIRE(front == front_by_definition(costs, dimensions));
        }
    }
}

TEST_CASE("equal points share the front, and a point that is not ok is never on it") {
    const test::ScratchFolder folder;
    Store store(folder.path(), Store::Access::write);
    std::vector<Digest> rows;
    const auto add = [&](double area, double time, Status status) {
        Record record;
        record.set("op", "mul");
        record.set("area_ge", area);
        record.set("time_ns", time);
        record.set_status(status);
        rows.push_back(Digest::of(std::to_string(rows.size())));
        store.put(rows.back(), record);
    };
    add(1, 2, Status::ok);
    add(2, 1, Status::ok);
    add(1, 2, Status::ok);
    add(2, 2, Status::ok);
    add(0, 0, Status::failed);
    add(0, 0, Status::mismatch);

    Goals goals;
    CHECK(survey_rows(store, rows, goals).on_front ==
          std::vector{true, true, true, false, false, false});
    goals.constraints = {{.field = "area_ge", .min = 2}};
    CHECK(survey_rows(store, rows, goals).groups.at(0).front == Rows{1});
    goals.constraints = {{.field = "energy_pj", .max = 1}};
    CHECK(survey_rows(store, rows, goals).groups.at(0).front.empty());
}

TEST_CASE("a worker's crash, exception or excess is its own") {
    const auto crash = [] {
        raise(SIGKILL);
        return "";
    };
    const auto hang = [] {
        pause();
        return "";
    };
    CHECK_THAT(outcome_of(crash).failure, Contains("signal 9"));
    CHECK(outcome_of([]() -> std::string { throw BadInput("why"); }).failure == "why");
    CHECK(outcome_of(hang, {.seconds = 0.01}).failure == "passed the time limit of 0.01 seconds");
    CHECK(outcome_of([] { return std::string(1'000'000, 'x'); }).output.size() == 1'000'000);
}

TEST_CASE("a pool completes every piece of work once") {
    WorkerPool pool(3);
    std::vector<std::string> outputs(20);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        pool.submit([&] { return std::string(i * 10'000, 'x'); }, {},
                    [&, i](const Outcome& outcome) { outputs[i] += outcome.output; });
    }
    pool.finish();
    for (std::size_t i = 0; i < outputs.size(); ++i) CHECK(outputs[i].size() == i * 10'000);
}

TEST_CASE("a program that cannot be started is an error, not an exit status") {
    CHECK_THROWS_WITH(start_program({{"/no/such/program"}}),
                      Contains("cannot start /no/such/program"));
    const Launch launch{{"sh", "-c", "exit $STATUS"}, {{"STATUS", "3"}}};
    CHECK(start_program(launch).wait().exit_status == 3);
}

TEST_CASE("a record from a worker is the one that this process gets") {
    Job job = job_for("gnb-systolic-2d", {{"m", "11"}, {"d", "2"}, {"instances", "2"}});
    job.simulation.inputs = {{"a", "0x123"}, {"b", "0x7ff"}};
    const Record from_worker = evaluate_in_child(job);
    const Outcome direct = outcome_of([&] { return evaluate(job).to_json_line(); });
    CHECK(from_worker.to_json_line() == direct.output);
    CHECK(from_worker.outputs == NamedValues<std::string>{{"result", "0x123"}});
}

TEST_CASE("a job's record does not depend on the jobs that share its worker") {
    std::vector<Job> jobs;
    for (int i = 0; i < 48; ++i) {
        const std::string digit = std::to_string(1 + i % 7);
        jobs.push_back(i % 2 == 0 ? job_for("gnb-dl-pipo", {{"m", "11"}, {"d", digit}})
                                  : job_for("pb-karatsuba", {{"m", std::to_string(8 + i)},
                                                             {"stages", i % 4 == 1 ? "2" : "1"},
                                                             {"instances", digit}}));
    }
    jobs[15].simulation.inputs = {{"a", "no number"}, {"b", "1"}};
    jobs[25] = job_for("gnb-systolic-1d", {{"m", "571"}, {"d", "571"}, {"k", "571"}});
    jobs[35].limits.seconds = 1e-6;

    std::vector<std::vector<Record>> records(jobs.size());
    Evaluator evaluator(2);
    for (std::size_t i = 0; i < jobs.size(); ++i)
        evaluator.submit(jobs[i], [&, i](const Record& record) { records[i].push_back(record); });
    evaluator.finish();

    for (std::size_t i = 0; i < jobs.size(); ++i) {
        CAPTURE(i);
        REQUIRE(records[i].size() == 1);
        CHECK(records[i][0].to_json_line() == evaluate_in_child(jobs[i]).to_json_line());
        CHECK((records[i][0].status() == Status::ok) == (i != 15 && i != 25 && i != 35));
    }
}

TEST_CASE("a design that is too large to build is infeasible") {
    const Record record =
        evaluate_in_child(job_for("gnb-systolic-1d", {{"m", "571"}, {"d", "571"}, {"k", "571"}}));
    CHECK(record.status() == Status::infeasible);
    CHECK_FALSE(record.number("area_ge"));
}

TEST_CASE("a design's short text keeps only what differs from the defaults") {
    const auto text = [](const arch::Settings& settings) {
        return short_text(arch::resolve("pb-digit-serial", settings));
    };
    CHECK(text({{"poly", "233,74,0"}, {"order", "msd"}}) == "pb-digit-serial m=233 d=8");
    CHECK(text({{"poly", "233,159,0"}, {"instances", "2"}}) ==
          "pb-digit-serial m=233 poly=233,159,0 d=8 instances=2");
}
