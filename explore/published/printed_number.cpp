#include "explore/published/printed_number.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <string>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

/// Removes the commas or spaces that stand between groups of three digits.
void join_thousands(std::string& text) {
    const auto end_of_digits = [&](std::size_t from) {
        return std::min(text.find_first_not_of("0123456789", from), text.size());
    };
    const std::size_t first = text.starts_with('-') ? 1 : 0;
    std::size_t at = end_of_digits(first);
    const char separator = text[at];
    if (at == first || at > first + 3 || text[first] == '0') return;
    if (separator != ',' && separator != ' ') return;
    for (; text[at] == separator && end_of_digits(at + 1) == at + 4; at += 3) text.erase(at, 1);
}

/// In the notation of a program.
std::string plain_notation(std::string_view printed) {
    std::string text(trim(printed));
    boost::replace_all(text, "\u2212", "-");
    boost::replace_first(text, "E", "e");
    boost::replace_first(text, "e+", "e");
    if (text.starts_with('+')) text.erase(0, 1);
    for (const char* gap : {"'", "\u00a0", "\u2009", "\u202f"}) boost::replace_all(text, gap, " ");
    const bool may_have_decimal_comma = std::ranges::count(text, ',') == 1;
    join_thousands(text);
    if (may_have_decimal_comma) boost::replace_first(text, ",", ".");
    return text;
}

}  // namespace

bool PrintedNumber::stands_for(double exact) const {
    constexpr double max_share = 0.05;
    return std::abs(exact - value) <
           std::min(0.5 * std::pow(10.0, -decimals), max_share * std::abs(value));
}

std::optional<PrintedNumber> read_printed_number(std::string_view text) {
    const std::string plain = plain_notation(text);
    const char* const last = plain.data() + plain.size();
    double value = 0;
    const auto [end, error] = std::from_chars(plain.data(), last, value);
    if (error != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;

    constexpr std::int64_t beyond_any_double = 400;
    const std::size_t mark = std::min(plain.find('e'), plain.size());
    const std::size_t point = plain.find('.');
    const std::int64_t fraction_digits = point < mark ? mark - point - 1 : 0;
    const std::int64_t exponent =
        std::clamp(parse_integer(plain.substr(std::min(mark + 1, plain.size()))).value_or(0),
                   -beyond_any_double, beyond_any_double);
    return PrintedNumber{value, static_cast<int>(fraction_digits - exponent)};
}

}  // namespace gfsim::explore
