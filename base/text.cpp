#include "base/text.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace gfsim {
namespace {

constexpr std::size_t max_quoted_bytes = 80;
constexpr std::size_t max_listed_names = 40;

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& known) {
    const std::string wanted = boost::to_lower_copy(std::string(name.substr(0, max_quoted_bytes)));
    std::optional<std::string> nearest;
    std::size_t least_distance = wanted.size() / 2 + 1;
    for (const std::string& candidate : known) {
        const std::size_t distance = edit_distance(wanted, boost::to_lower_copy(candidate));
        if (distance < least_distance) {
            least_distance = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

}  // namespace

std::string quote(std::string_view text) {
    std::size_t shown = std::min(text.size(), max_quoted_bytes);
    while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;  // UTF-8
    std::string quoted = "'";
    for (const char letter : text.substr(0, shown)) {
        const auto byte = static_cast<unsigned char>(letter);
        quoted +=
            byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
    }
    return quoted + (shown < text.size() ? "...'" : "'");
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const std::size_t first = text.find_first_not_of(space);
    if (first == text.npos) return {};
    return text.substr(first, text.find_last_not_of(space) - first + 1);
}

bool is_identifier(std::string_view name) {
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    text = trim(text);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{}) return std::nullopt;
    const std::string_view rest = text.substr(end - text.data());
    const bool whole =
        rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == rest.npos);
    return whole ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known) {
    std::string message = fmt::format("unknown {} {}", kind, quote(name));
    if (known.empty()) return message + "; there are none";
    const std::optional<std::string> nearest = nearest_name(name, known);
    message += nearest ? fmt::format("; did you mean '{}'? Known: ", *nearest) : "; known: ";
    const std::size_t listed = std::min(known.size(), max_listed_names);
    message += fmt::to_string(
        fmt::join(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(listed), ", "));
    if (listed < known.size()) message += fmt::format(" and {} more", known.size() - listed);
    return message;
}

}  // namespace gfsim
