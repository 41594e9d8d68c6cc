#include "explore/synthesis/abc_failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

constexpr std::string_view abc_mark = "ABC: ";
constexpr std::string_view step_mark = "ABC: + ";

/// The last thing that ABC said, other than its progress.
std::string last_complaint(std::istream& lines) {
    constexpr std::array routine{"cmd error", "ime =", " skipped ", "Aborted"};
    constexpr std::size_t max_length = 300;
    std::string complaint = "it gave no reason";
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(abc_mark)) continue;
        const std::string_view text = trim(std::string_view(line).substr(abc_mark.size()));
        const auto has = [&](const char* word) { return text.find(word) != text.npos; };
        if (!text.empty() && std::ranges::none_of(routine, has))
            complaint = printable(text.substr(0, max_length));
    }
    return complaint;
}

}  // namespace

std::optional<std::string> abc_failure(std::string_view log) {
    const std::size_t at = log.rfind(step_mark);
    if (at == log.npos) return std::nullopt;
    std::istringstream lines(std::string(log.substr(at + step_mark.size())));
    std::string step;
    lines >> step;
    return fmt::format("ABC could not map the design, in {} ({})", quote(step),
                       last_complaint(lines));
}

}  // namespace gfsim::explore
