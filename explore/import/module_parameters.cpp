#include "explore/import/module_parameters.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <limits>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::explore {
namespace {

constexpr int max_integer = std::numeric_limits<int>::max();

bool is_integer(const std::string& text) {
    const std::int64_t value =
        parse_integer(text).value_or(std::numeric_limits<std::int64_t>::max());
    return value >= -max_integer && value <= max_integer;
}

}  // namespace

Bits constant_of(std::string_view text) {
    constexpr int least_width = 32;
    constexpr int max_width = 1 << 16;
    const std::string literal =
        boost::to_lower_copy(boost::erase_all_copy(std::string(trim(text)), "_"));
    const std::size_t tick = literal.find('\'');
    const bool is_sized = tick != literal.npos;
    const std::string based = is_sized                    ? literal.substr(tick + 1)
                              : literal.starts_with("0x") ? "h" + literal.substr(2)
                                                          : "d" + literal;
    const std::int64_t width =
        is_sized ? parse_integer(literal.substr(0, tick)).value_or(0) : max_width;
    const std::size_t base =
        based.size() > 1 ? std::string_view("??b?????o?d?????h").find(based[0]) : 0;
    const auto digit_of = [](char letter) {
        return std::string_view("0123456789abcdef").find(letter);
    };
    if (width < 1 || width > max_width || base < 2 || base > 16 || based.size() > max_width ||
        std::ranges::any_of(based.substr(1), [&](char letter) { return digit_of(letter) >= base; }))
        throw BadInput(quote(text) + " is no number such as 27, 0x1b or 8'h1b");
    boost::multiprecision::cpp_int number;
    for (const char letter : based.substr(1)) number = number * base + digit_of(letter);
    const Bits value = Bits::from_hex(number.str(0, std::ios::hex), static_cast<int>(width));
    return is_sized ? value : value.resized(std::max(least_width, value.bit_length()));
}

arch::Parameter declared_parameter(const std::string& name,
                                   const std::vector<std::string>& values) {
    const std::string help = "parameter of the top module";
    if (std::ranges::all_of(values, is_identifier)) return arch::choice(name, help, values);
    if (!is_integer(values.front())) {
        if (values.size() > 1) throw BadInput("only whole numbers and words can be listed");
        return arch::element(name, help)
            .by_default(constant_of(values.front()).to_hex())
            .not_searched();
    }
    arch::Parameter parameter = arch::integer(name, help, -max_integer, max_integer);
    std::vector<int> numbers;
    numbers.reserve(values.size());
    for (const std::string& value : values)
        numbers.push_back(std::get<int>(parameter.parse(name, value)));
    const int first = numbers.front();
    std::ranges::sort(numbers);
    return std::move(parameter).by_default(first).worth_trying(numbers);
}

std::string verilog_value(const arch::Value& value, const std::string& default_text) {
    std::string text = arch::to_text(value);
    if (!text.starts_with("0x")) return text;
    const int width =
        std::max(constant_of(default_text).width(), Bits::from_hex(text).bit_length());
    return fmt::format("{}'h{}", width, text.substr(2));
}

}  // namespace gfsim::explore
