#include "explore/text/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

constexpr int bar_width = 20;
constexpr double seconds_between_bars = 0.1;
constexpr double seconds_to_first_line = 1;
constexpr double least_seconds_between_lines = 10;
constexpr const char* clear_line = "\r\x1b[K";

bool errors_go_to_a_terminal() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 &&
           (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

std::string duration_text(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 10) return fmt::format("{:.1f} s", seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Progress::Progress(std::int64_t total, std::string noun)
    : on_terminal_(errors_go_to_a_terminal()),
      total_(total),
      noun_(std::move(noun)),
      next_shown_seconds_(on_terminal_ ? seconds_between_bars : seconds_to_first_line) {
    if (on_terminal_ && total > 0) show();
}

Progress::~Progress() {
    if (on_terminal_) std::fputs(clear_line, stderr);
}

double Progress::elapsed_seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::advance(bool went_wrong) {
    ++done_;
    wrong_ += went_wrong ? 1 : 0;
    const double now = elapsed_seconds();
    if (now < next_shown_seconds_) return;
    // Lines grow rarer with time, so that a night's log stays short.
    next_shown_seconds_ = now + (on_terminal_ ? seconds_between_bars
                                              : std::max(least_seconds_between_lines, now / 10));
    show();
}

void Progress::show() const {
    std::string line = fmt::format("{} of {}", readable(done_), counted(total_, noun_));
    if (wrong_ > 0) line += fmt::format(", {} failed", readable(wrong_));
    if (done_ > 0) {
        line +=
            fmt::format(", {} left", duration_text(elapsed_seconds() / done_ * (total_ - done_)));
    }
    std::string bar;
    for (int i = 0; i < bar_width; ++i) bar += i < bar_width * done_ / total_ ? "█" : "░";
    // Not fmt::print, which throws: a sweep goes on when its log cannot be written.
    std::fputs((on_terminal_ ? clear_line + bar + " " + line : line + "\n").c_str(), stderr);
}

}  // namespace gfsim::explore
