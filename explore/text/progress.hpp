#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace gfsim::explore {

/// "42 s", "3 min 20 s", "7 h 05 min"
std::string duration_text(double seconds);

/// Progress through some points, on standard error: a bar with the time left on a terminal, and
/// elsewhere a line now and then.
class Progress {
public:
    explicit Progress(std::int64_t total, std::string noun = "point");
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void advance(bool went_wrong);
    double elapsed_seconds() const;

private:
    void show() const;

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool on_terminal_;
    std::int64_t total_;
    std::string noun_;
    std::int64_t done_ = 0;
    std::int64_t wrong_ = 0;
    double next_shown_seconds_;
};

}  // namespace gfsim::explore
