#include "explore/sweep/engines.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <map>

#include "base/errors.hpp"
#include "explore/exit_status.hpp"
#include "explore/point/evaluate.hpp"
#include "explore/point/evaluator.hpp"
#include "explore/process/python.hpp"
#include "explore/sweep/wire.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

class LocalEngine : public Engine {
public:
    LocalEngine(int workers, const std::function<void()>& on_idle) : evaluator_(workers, on_idle) {}

    void submit(const Job& job, const Done& done) override { evaluator_.submit(job, done); }
    void finish() override { evaluator_.finish(); }

private:
    Evaluator evaluator_;
};

/// Feeds jobs to the Dask client and takes its results. Neither waits for the other, since either
/// pipe may fill.
class ClusterEngine : public Engine {
public:
    ClusterEngine(std::string scheduler, std::function<void()> on_idle)
        : scheduler_(std::move(scheduler)), on_idle_(std::move(on_idle)) {}

    // One client serves all rounds of a search.
    ~ClusterEngine() override {
        jobs_.close();
        if (client_ && awaited_.empty()) client_->wait();
    }

    void submit(const Job& job, const Done& done) override {
        if (!job.design.feasible())
            return done(unmeasured(job, Status::infeasible, job.design.infeasible_reason));
        if (!client_) start_client();
        std::string line = job_line(job, sent_);
        if (jobs_.is_open())
            awaited_.emplace(sent_, std::pair{unmeasured(job, Status::failed, ""), done});
        ++sent_;
        while (!line.empty() && jobs_.is_open()) exchange(line);
    }

    void finish() override {
        if (!client_) return;
        for (std::string nothing; answered_ < sent_ && results_.is_open();) exchange(nothing);
        on_idle_();
        if (answered_ == sent_) return;
        jobs_.close();
        const Ending ending = client_->wait();
        client_.reset();
        const std::string cause =
            fmt::format("the Dask client {} with {} to go", ending.to_string(),
                        counted(sent_ - answered_, "point"));
        if (ending.exit_status == exit_bad_input) throw BadInput(cause);
        throw std::runtime_error(cause);
    }

private:
    void start_client() {
        Pipe jobs;
        Pipe results;
        Launch launch = python_launch({"distribute", scheduler_});
        launch.input = jobs.read_end.number();
        launch.output = results.write_end.number();
        client_.emplace(start_program(launch));
        jobs_ = std::move(jobs.write_end);
        results_ = std::move(results.read_end);
        fcntl(jobs_.number(), F_SETFL, O_NONBLOCK);
        std::signal(SIGPIPE, SIG_IGN);
    }

    /// Takes off the line what it has sent.
    void exchange(std::string& line) {
        std::array<pollfd, 2> pipes{
            {{line.empty() ? -1 : jobs_.number(), POLLOUT}, {results_.number(), POLLIN}}};
        wait_for_any(pipes, on_idle_);
        if (pipes[0].revents != 0) {
            const ssize_t written = write(jobs_.number(), line.data(), line.size());
            if (written >= 0) line.erase(0, written);
            if (written < 0 && errno != EAGAIN && errno != EINTR) jobs_.close();
        }
        if (pipes[1].revents != 0 && !results_.read_some(incoming_)) results_.close();
        for (std::size_t end = 0; (end = incoming_.find('\n')) != incoming_.npos;
             incoming_.erase(0, end + 1)) {
            take(read_result_line(std::string_view(incoming_).substr(0, end)));
        }
    }

    void take(const Reply& answer) {
        auto awaited = awaited_.extract(answer.id);
        if (awaited.empty()) return;
        auto& [failed, done] = awaited.mapped();
        failed.set_status(Status::failed, answer.failure);
        done(answer.record.value_or(failed));
        ++answered_;
    }

    std::string scheduler_;
    std::function<void()> on_idle_;
    std::optional<Child> client_;
    Descriptor jobs_;
    Descriptor results_;
    std::string incoming_;
    /// By id, with the record that a failure would give.
    std::map<std::int64_t, std::pair<Record, Done>> awaited_;
    std::int64_t sent_ = 0;
    std::int64_t answered_ = 0;
};

}  // namespace

std::unique_ptr<Engine> local_engine(int workers, const std::function<void()>& on_idle) {
    return std::make_unique<LocalEngine>(workers, on_idle);
}

std::unique_ptr<Engine> cluster_engine(const std::string& scheduler,
                                       const std::function<void()>& on_idle) {
    return std::make_unique<ClusterEngine>(scheduler, on_idle);
}

}  // namespace gfsim::explore
