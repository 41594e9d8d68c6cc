#include "explore/sweep/engines.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "explore/cli/command.hpp"
#include "explore/cli/table.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/process/python.hpp"
#include "explore/sweep/config.hpp"
#include "explore/sweep/wire.hpp"

namespace gfsim::explore {
namespace {

/// Feeds jobs to the Dask client and takes its results. Neither waits for the other, since either
/// pipe may fill.
class Exchange {
public:
    Exchange(const Config& config, std::span<const PlannedPoint> points, const PointDone& done)
        : config_(config), points_(points), done_(done), answered_(points.size()) {}

    void run(Descriptor jobs, const Descriptor& results) {
        fcntl(jobs.number(), F_SETFL, O_NONBLOCK);
        for (bool more = true; more;) {
            std::array<pollfd, 2> pipes{{{jobs.number(), POLLOUT}, {results.number(), POLLIN}}};
            wait_for_any(pipes, done_.on_idle);
            if (pipes[0].revents != 0 && !send_some(jobs)) jobs.close();
            if (pipes[1].revents != 0) more = receive_some(results);
        }
    }

    std::int64_t unanswered() const { return std::ranges::count(answered_, false); }

private:
    /// False once there is nothing left to send, or nobody to read it.
    bool send_some(const Descriptor& jobs) {
        if (outgoing_.empty()) {
            if (sent_ == std::ssize(points_)) return false;
            outgoing_ = job_line(config_, points_[sent_].index, sent_);
            ++sent_;
        }
        const ssize_t written = write(jobs.number(), outgoing_.data(), outgoing_.size());
        if (written < 0) return errno == EAGAIN || errno == EINTR;
        outgoing_.erase(0, written);
        return true;
    }

    bool receive_some(const Descriptor& results) {
        const bool more = results.read_some(incoming_);
        for (std::size_t end = 0; (end = incoming_.find('\n')) != incoming_.npos;) {
            const auto [id, record, failure] =
                read_result_line(std::string_view(incoming_).substr(0, end));
            if (id < 0 || id >= sent_)
                throw std::runtime_error("the cluster answered a job that was not sent");
            if (!answered_[id]) {
                done_.take(points_[id], record ? *record
                                               : unmeasured(config_.job(points_[id].index),
                                                            Status::failed, failure));
            }
            answered_[id] = true;
            incoming_.erase(0, end + 1);
        }
        return more;
    }

    const Config& config_;
    std::span<const PlannedPoint> points_;
    const PointDone& done_;
    std::vector<bool> answered_;
    std::int64_t sent_ = 0;
    std::string outgoing_;
    std::string incoming_;
};

}  // namespace

void evaluate_locally(const Config& config, std::span<const PlannedPoint> points, int jobs,
                      const PointDone& done) {
    WorkerPool pool(jobs, done.on_idle);
    for (const PlannedPoint& point : points) {
        submit(pool, config.job(point.index), config.limits,
               [&](const Record& record) { done.take(point, record); });
    }
    pool.finish();
}

void evaluate_on_cluster(const Config& config, std::span<const PlannedPoint> points,
                         const std::string& scheduler, const PointDone& done) {
    Pipe jobs;
    Pipe results;
    Launch launch = python_launch({"distribute", scheduler});
    launch.input = jobs.read_end.number();
    launch.output = results.write_end.number();
    Child client = start_program(launch);
    jobs.read_end.close();
    results.write_end.close();

    const auto previous = std::signal(SIGPIPE, SIG_IGN);
    Exchange exchange(config, points, done);
    exchange.run(std::move(jobs.write_end), results.read_end);
    std::signal(SIGPIPE, previous);

    done.on_idle();
    const Ending ending = client.wait();
    if (exchange.unanswered() == 0) return;
    const std::string cause = fmt::format("the Dask client {} with {} to go", ending.to_string(),
                                          counted(exchange.unanswered(), "point"));
    if (ending.exit_status == exit_bad_input) throw BadInput(cause);
    throw std::runtime_error(cause);
}

}  // namespace gfsim::explore
