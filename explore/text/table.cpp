#include "explore/text/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <cmath>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t column_gap = 2;

std::size_t letter_count(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string Table::to_string(int indent) const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], letter_count(row[i]));
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        std::string line(indent, ' ');
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::size_t padding = widths[i] - letter_count(row[i]);
            const std::size_t before = i < alignment_.size() && alignment_[i] == 'r' ? padding : 0;
            line.append(before, ' ').append(printable(row[i]));
            line.append(padding - before + column_gap, ' ');
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

std::string readable(double value) {
    if (std::abs(value) < 999.95) return fmt::format("{:.4g}", value);
    std::string digits = fmt::format("{:.0f}", std::abs(value));
    for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
    return value < 0 ? "-" + digits : digits;
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", readable(static_cast<double>(count)), noun,
                       count == 1 ? "" : "s");
}

std::string wrapped(std::string_view text, int indent) {
    const std::size_t width = page_width - indent;
    std::string lines;
    for (text = trim(text); !text.empty();) {
        std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
        if (end == text.npos) end = std::min(text.find(' '), text.size());
        lines.append(indent, ' ').append(text.substr(0, end)).push_back('\n');
        text = trim(text.substr(end));
    }
    return lines;
}

std::string shell_word(std::string_view word) {
    const auto is_plain = boost::is_alnum() || boost::is_any_of("_-+=.,/:@");
    if (!word.empty() && boost::all(word, is_plain)) return std::string(word);
    return "'" + boost::replace_all_copy(std::string(word), "'", "'\\''") + "'";
}

std::string printable(std::string_view text) {
    std::string shown(text);
    std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
    return shown;
}

}  // namespace gfsim::explore
