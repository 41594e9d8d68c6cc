#include "explore/synthesis/tool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <sstream>
#include <system_error>

#include "base/files.hpp"
#include "base/text.hpp"
#include "explore/process/child.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

enum class Wait { ended, timed_out, abandoned };

/// For this process's one child, without reaping it.
Wait wait_for_child(double limit_seconds) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const auto start = std::chrono::steady_clock::now();
    while (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() <
           limit_seconds) {
        siginfo_t child{};
        waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
        if (child.si_pid != 0) return Wait::ended;
        constexpr timespec tick{.tv_nsec = 100'000'000};
        if (sigtimedwait(&signals, nullptr, &tick) == SIGTERM) return Wait::abandoned;
    }
    return Wait::timed_out;
}

/// Runs the tool in the present folder, and says what went wrong, if anything did.
std::string supervise(const Tool& tool, std::vector<std::string> command, double limit_seconds,
                      std::map<std::string, std::string> environment) {
    command.insert(command.begin(), std::string(tool.program));
    const Descriptor nothing(open("/dev/null", O_RDONLY));
    const Descriptor log(creat(fmt::format("{}.log", tool.program).c_str(), 0666));
    if (!log.is_open()) throw_errno("cannot write its log");
    // Yosys hands its temporary folder to a shell, unquoted.
    environment["TMPDIR"] = ".";
    Child child =
        start_program({command, environment, nothing.number(), log.number(), log.number()});
    const Wait result = wait_for_child(limit_seconds);
    if (result == Wait::timed_out) return fmt::format("did not end within {} s", limit_seconds);
    if (result == Wait::abandoned) {
        std::error_code ignored;
        fs::remove_all(fs::current_path(), ignored);
        kill(0, SIGKILL);
    }
    const Ending ending = child.wait();
    return ending.succeeded() ? "" : ending.to_string();
}

std::string failure_to_start(const Tool& tool, const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) return error.what();
    return fmt::format("is needed, but there is no '{}' in PATH: install the package {}",
                       tool.program, tool.debian_package);
}

/// OpenSTA and ABC report errors and still exit with status 0. ABC also calls it an error when a
/// step has nothing to do; only a "cmd error" ends its script.
std::string first_error(const std::string& log) {
    constexpr std::array marks{"ERROR:", "Error:", "Error ", "black box"};
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        const auto has = [&](const char* mark) { return line.find(mark) != line.npos; };
        if (line.starts_with("ABC: ") ? has("cmd error") : std::ranges::any_of(marks, has)) {
            constexpr std::size_t max_length = 300;
            return printable(trim(line).substr(0, max_length));
        }
    }
    return "";
}

/// Yosys writes the whole path of its folder into a script for ABC, so an unusual one will not do.
fs::path scratch_root() {
    const std::string wanted = fs::canonical(fs::temp_directory_path());
    const auto is_plain = boost::is_alnum() || boost::is_any_of("/_-.");
    return boost::all(wanted, is_plain) ? wanted : P_tmpdir;
}

}  // namespace

Workspace::Workspace() {
    std::string pattern = scratch_root() / "gfsim-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make the folder " + pattern);
    folder_ = pattern;
}

Workspace::~Workspace() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

void Workspace::write(std::string_view file, std::string_view text) const {
    write_file(folder_ / file, starting_with(""), std::string(text));
}

std::string Workspace::read(std::string_view file) const {
    constexpr std::size_t max_log_bytes = std::size_t{1} << 30;
    return read_file(folder_ / file, max_log_bytes);
}

std::string Workspace::run(const Tool& tool, const std::vector<std::string>& arguments,
                           double limit_seconds,
                           const std::map<std::string, std::string>& environment) const {
    Pipe report;
    // The supervisor leads a process group and ends by killing it, since Yosys starts ABC.
    Child supervisor([&] {
        if (setpgid(0, 0) != 0) return EXIT_FAILURE;
        try {
            fs::current_path(folder_);
            report.write_end.write_all(supervise(tool, arguments, limit_seconds, environment) +
                                       "\n");
        } catch (const std::system_error& error) {
            report.write_end.write_all(failure_to_start(tool, error));
        }
        return kill(0, SIGKILL);
    });
    report.write_end.close();
    std::string failure;
    while (report.read_end.read_some(failure)) {
    }
    supervisor.wait();
    if (!failure.ends_with('\n')) {
        throw std::runtime_error(
            fmt::format("{} {}", tool.name, failure.empty() ? "was stopped" : failure));
    }
    failure.pop_back();

    std::string log = read(fmt::format("{}.log", tool.program));
    const std::string error = first_error(log);
    if (failure.empty() && error.empty()) return log;
    throw std::runtime_error(fmt::format("{} {}{}{}", tool.name,
                                         failure.empty() ? "failed" : failure,
                                         error.empty() ? "" : ": ", error));
}

std::string version_of(const Tool& tool) {
    constexpr double limit_seconds = 60;
    const std::string log = Workspace().run(tool, {std::string(tool.version_flag)}, limit_seconds);
    return printable(trim(log.substr(0, log.find('\n'))));
}

}  // namespace gfsim::explore
