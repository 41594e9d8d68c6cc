#include "explore/process/child.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/descriptor.hpp"

namespace gfsim::explore {
namespace {

// noexcept, since an exception must not unwind into the copy of the parent's stack.
[[noreturn]] void run_as_child(pid_t parent, const std::function<int()>& body) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) std::signal(signal, SIG_DFL);
    _exit(body());
}

}  // namespace

std::string Ending::to_string() const {
    return signal == 0 ? fmt::format("exited with status {}", exit_status)
                       : fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
}

Child::Child(const std::function<int()>& body) {
    std::fflush(stdout);
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, there would be no status to wait for.
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) throw_errno("cannot start a process");
    if (id_ == 0) run_as_child(parent, body);
}

Child::~Child() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    wait();
}

Ending Child::wait() {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
    id_ = 0;
    return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                               : Ending{.exit_status = WEXITSTATUS(status)};
}

void wait_for_any(std::span<pollfd> pipes, const std::function<void()>& on_idle) {
    constexpr int moment_ms = 100;
    for (const int limit_ms : {moment_ms, -1}) {
        const int ready = TEMP_FAILURE_RETRY(poll(pipes.data(), pipes.size(), limit_ms));
        if (ready < 0) throw_errno("cannot wait for another process");
        if (ready > 0) return;
        on_idle();
    }
}

Child start_program(const Launch& launch) {
    Pipe failure;  // A successful exec closes it unwritten.
    Child child([&] {
        for (const auto& [name, value] : launch.environment) setenv(name.c_str(), value.c_str(), 1);
        dup2(launch.input, STDIN_FILENO);
        dup2(launch.output, STDOUT_FILENO);
        dup2(launch.errors, STDERR_FILENO);
        std::vector<std::string> words = launch.command;
        std::vector<char*> pointers(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
        execvp(words.at(0).c_str(), pointers.data());
        failure.write_end.write_all(std::to_string(errno));
        return EXIT_FAILURE;
    });
    failure.write_end.close();
    if (std::string code; failure.read_end.read_some(code)) {
        errno = std::stoi(code);
        throw_errno("cannot start " + launch.command.front());
    }
    return child;
}

}  // namespace gfsim::explore
