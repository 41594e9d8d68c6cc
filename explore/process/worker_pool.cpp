#include "explore/process/worker_pool.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

#include "base/files.hpp"

namespace gfsim::explore {
namespace {

// A worker's exit status says what it has written to its pipe.
constexpr int returned_output = 0;
constexpr int threw_message = 70;
constexpr int ran_out_of_memory = 71;
constexpr int lost_parent = 72;

rlim_t inherited_data_bytes() {
    const std::string status = read_file("/proc/self/status", 1 << 20);
    constexpr std::string_view label = "VmData:";
    return std::stoull(status.substr(status.find(label) + label.size())) << 10;
}

/// A short-lived worker spends a quarter of its time on page faults. So its heap gets huge pages,
/// where the system has them, and keeps what is freed.
void prepare_heap() {
    constexpr int huge_page_bytes = 2 << 20;
    constexpr int heap_bytes = 16 * huge_page_bytes;
    mallopt(M_MMAP_THRESHOLD, heap_bytes);
    mallopt(M_TRIM_THRESHOLD, 4 * heap_bytes);
    void* const heap = std::aligned_alloc(huge_page_bytes, heap_bytes - 2 * huge_page_bytes);
    if (heap != nullptr) madvise(heap, heap_bytes - 2 * huge_page_bytes, MADV_HUGEPAGE);
    std::free(heap);
}

void impose(const Limits& limits) {
    if (limits.seconds > 0) {
        const auto microseconds = std::max(static_cast<long>(limits.seconds * 1e6), 1L);
        const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
        std::signal(SIGALRM, SIG_DFL);
        setitimer(ITIMER_REAL, &timer, nullptr);
    }
    if (limits.memory_mb > 0) {
        rlimit data{};
        getrlimit(RLIMIT_DATA, &data);
        data.rlim_cur =
            std::min<rlim_t>(data.rlim_cur, inherited_data_bytes() + (limits.memory_mb << 20));
        setrlimit(RLIMIT_DATA, &data);
    }
}

int work_in_child(const WorkerPool::Work& work, const Limits& limits, const Descriptor& pipe) {
    // SystemC would catch std::bad_alloc and report it as something else.
    std::set_new_handler([] { _exit(ran_out_of_memory); });
    dup2(STDERR_FILENO, STDOUT_FILENO);  // Standard output is for the parent's results alone.
    try {
        if (limits.memory_mb == 0) prepare_heap();  // It would count against a limit.
        impose(limits);
        const std::string output = work();
        alarm(0);  // Waiting for the parent to read is not the work's time.
        return pipe.write_all(output) ? returned_output : lost_parent;
    } catch (const std::bad_alloc&) {
        return ran_out_of_memory;
    } catch (const std::exception& error) {
        // SystemC maps its threads' stacks itself, and has only this message for a failure.
        if (std::strstr(error.what(), "failed to allocate") != nullptr) return ran_out_of_memory;
        return pipe.write_all(error.what()) ? threw_message : lost_parent;
    }
}

Outcome outcome_of(const Ending& ending, const Limits& limits, std::string written) {
    if (ending.succeeded()) return {.output = std::move(written)};
    if (ending.signal == SIGALRM && limits.seconds > 0) return {.failure = limits.time_failure()};
    if (ending.exit_status == ran_out_of_memory) {
        return {.failure = limits.memory_mb > 0 ? limits.memory_failure() : "out of memory"};
    }
    if (ending.exit_status == threw_message && !written.empty())
        return {.failure = std::move(written)};
    return {.failure = "the worker " + ending.to_string()};
}

}  // namespace

std::string Limits::time_failure() const {
    return fmt::format("passed the time limit of {} seconds", seconds);
}

std::string Limits::memory_failure() const {
    return fmt::format("passed the memory limit of {} MB", memory_mb);
}

int processor_count() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

void WorkerPool::submit(const Work& work, const Limits& limits, Completion completion) {
    while (workers_.size() >= size_) collect();
    Pipe pipe;
    Child process([&] { return work_in_child(work, limits, pipe.write_end); });
    workers_.push_back(
        {std::move(process), std::move(pipe.read_end), limits, std::move(completion)});
}

void WorkerPool::finish() {
    while (!workers_.empty()) collect();
}

void WorkerPool::collect() {
    std::vector<pollfd> pipes;
    pipes.reserve(workers_.size());
    for (const Worker& worker : workers_) pipes.push_back({worker.pipe.number(), POLLIN});
    wait_for_any(pipes, on_idle_);
    auto next = workers_.begin();
    for (const pollfd& pipe : pipes) {
        const auto worker = next++;
        if (pipe.revents == 0 || worker->pipe.read_some(worker->output)) continue;
        Outcome outcome =
            outcome_of(worker->process.wait(), worker->limits, std::move(worker->output));
        outcome.seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - worker->begin).count();
        const Completion completion = std::move(worker->completion);
        workers_.erase(worker);
        completion(outcome);
    }
}

}  // namespace gfsim::explore
