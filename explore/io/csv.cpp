#include "explore/io/csv.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

namespace gfsim::explore {
namespace {

std::string csv_text(std::string text) {
    const std::size_t first = text.find_first_not_of(' ');
    if (first != text.npos && text.find_first_of("=+-@\t\r\n") == first) text.insert(0, 1, '\'');
    // Some spreadsheets split at semicolons or tabs.
    if (text.find_first_of(",;\t\"\r\n") == text.npos) return text;
    return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string to_text(const Cell& cell) {
    if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{}", *number);
    const auto* text = std::get_if<std::string>(&cell);
    return text != nullptr ? *text : "";
}

std::string csv_line(const std::vector<Cell>& cells) {
    std::string line;
    for (const Cell& cell : cells) {
        if (&cell != cells.data()) line += ',';
        line += std::holds_alternative<std::string>(cell) ? csv_text(to_text(cell)) : to_text(cell);
    }
    return line + '\n';
}

}  // namespace gfsim::explore
