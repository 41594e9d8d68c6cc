#pragma once

#include <poll.h>

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace gfsim::explore {

/// How a process ended.
struct Ending {
    /// Zero if it exited.
    int signal = 0;
    int exit_status = 0;

    bool succeeded() const { return signal == 0 && exit_status == 0; }
    /// "exited with status 3", "was ended by signal 11 (Segmentation fault)"
    std::string to_string() const;
};

/// A forked process. It outlives neither this object nor its parent, however that ends.
class Child {
public:
    /// `body` runs in the child, and returns its exit status.
    explicit Child(const std::function<int()>& body);
    Child(Child&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    Child& operator=(Child&&) = delete;
    ~Child();

    Ending wait();

private:
    int id_;
};

/// Waits until one of the pipes is ready. Calls `on_idle` if that takes more than a moment.
void wait_for_any(std::span<pollfd> pipes, const std::function<void()>& on_idle);

struct Launch {
    /// The program, which is looked for in PATH, and its arguments. No shell reads them.
    std::vector<std::string> command;
    /// Set in addition to this process's own.
    std::map<std::string, std::string> environment;
    /// The descriptors that become its standard streams.
    int input = 0;
    int output = 1;
    int errors = 2;
};

/// Throws std::system_error if the program cannot be started.
Child start_program(const Launch& launch);

}  // namespace gfsim::explore
