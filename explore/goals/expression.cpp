#include "explore/goals/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/point/record.hpp"
#include "explore/point/software.hpp"

namespace gfsim::explore {
namespace {

/// Rounding first keeps cbrt(27) from landing beside 3.
const std::map<std::string, double (*)(double)> functions{
    {"ceil", [](double x) { return std::ceil(rounded(x)); }},
    {"floor", [](double x) { return std::floor(rounded(x)); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"cbrt", [](double x) { return std::cbrt(x); }},
};

/// Evaluates as it parses. A dry run only checks the syntax and visits the names.
class Evaluator {
public:
    Evaluator(std::string_view text, std::function<Json(const Path&)> look_up, bool is_dry)
        : whole_(text), rest_(text), look_up_(std::move(look_up)), is_dry_(is_dry) {}

    Json run() {
        // This also bounds the depth of the recursion.
        constexpr std::size_t max_length = 500;
        if (whole_.size() > max_length) {
            fail(fmt::format("is longer than {} characters", max_length));
        }
        Json value = comparison();
        if (!trim(rest_).empty()) fail_at("an operator");
        return value;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw BadInput(fmt::format("{} {}", quote(whole_), cause));
    }
    [[noreturn]] void fail_at(std::string_view expected) const {
        fail(fmt::format("needs {} {}", expected,
                         rest_.empty() ? "at its end" : "before " + quote(rest_)));
    }

    bool accept(char symbol) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(symbol)) return false;
        rest_.remove_prefix(1);
        return true;
    }
    void expect(char symbol) {
        if (!accept(symbol)) fail_at(fmt::format("'{}'", symbol));
    }

    double number(const Json& value) const {
        if (is_dry_) return 1;
        if (!value.is_number()) {
            fail(fmt::format("computes with {}, which is no number", quote(json_line(value))));
        }
        if (!std::isfinite(value.get<double>())) fail("has no finite value");
        return value;
    }

    Json comparison() {
        Json left = sum();
        if (accept('<')) {
            const double bound = number(sum());
            return number(left) < bound;
        }
        return left.is_number() ? json_number(rounded(number(left))) : left;
    }

    Json sum() {
        for (Json value = product();;) {
            const bool adds = accept('+');
            if (!adds && !accept('-')) return value;
            const double term = number(product());
            value = number(value) + (adds ? term : -term);
        }
    }

    Json product() {
        for (Json value = power();;) {
            const bool multiplies = accept('*');
            if (!multiplies && !accept('/')) return value;
            const double factor = number(power());
            value = multiplies ? number(value) * factor : number(value) / factor;
        }
    }

    Json power() {
        if (accept('-')) return -number(power());
        Json base = atom();
        if (!accept('^')) return base;
        const double exponent = number(power());
        return std::pow(number(base), exponent);
    }

    Json atom() {
        if (accept('(')) {
            Json value = sum();
            expect(')');
            return value;
        }
        if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_.front())) != 0) {
            double value = 0;
            const auto [end, error] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
            if (error != std::errc{}) fail("has a number that is out of range");
            rest_.remove_prefix(end - rest_.data());
            return value;
        }
        const std::string first = name();
        return accept('(') ? call(first) : look_up_(path(first));
    }

    std::string name() {
        const auto end = std::ranges::find_if(
            rest_, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
        const std::string word(rest_.begin(), end);
        if (word.empty()) fail_at("a number or a name");
        rest_.remove_prefix(word.size());
        return word;
    }

    Path path(const std::string& first) {
        for (Path steps{first};;) {
            if (accept('.')) {
                steps.push_back(name());
            } else if (accept('[')) {
                const std::string_view inside = rest_.substr(0, rest_.find(']'));
                steps.emplace_back(trim(inside));
                rest_.remove_prefix(inside.size());
                expect(']');
            } else {
                return steps;
            }
        }
    }

    Json call(const std::string& function) {
        std::vector<Json> arguments{sum()};
        while (accept(',')) arguments.push_back(sum());
        expect(')');
        const bool is_binary = function == "bits" || function == "min" || function == "max";
        if (!is_binary && !functions.contains(function)) {
            std::vector<std::string> known{"bits", "max", "min"};
            for (const auto& entry : functions) known.push_back(entry.first);
            throw BadInput(unknown_name("function", function, known));
        }
        if (arguments.size() != (is_binary ? 2 : 1)) {
            fail(fmt::format("must give {} {}", function,
                             is_binary ? "two arguments" : "one argument"));
        }
        if (function == "bits") return bits(arguments[0], number(arguments[1]));
        if (function == "min") return std::min(number(arguments[0]), number(arguments[1]));
        if (function == "max") return std::max(number(arguments[0]), number(arguments[1]));
        return functions.at(function)(number(arguments[0]));
    }

    Json bits(const Json& element, double width) const {
        if (is_dry_) return {};
        if (!element.is_string() || width < 1 || width > arith::max_degree) {
            fail("must give bits an element and the field degree");
        }
        return coordinates_text(element.get<std::string>(), static_cast<int>(width));
    }

    std::string_view whole_;
    std::string_view rest_;
    std::function<Json(const Path&)> look_up_;
    bool is_dry_;
};

bool has_members(const Json& item, std::string_view conditions) {
    const std::size_t comma = conditions.find(',');
    const std::string_view condition = conditions.substr(0, comma);
    const std::size_t equals = condition.find('=');
    const auto member = item.find(trim(condition.substr(0, equals)));
    if (equals == condition.npos || member == item.end()) return false;
    const std::string text = member->is_string() ? member->get<std::string>() : member->dump();
    const std::string_view wanted = trim(condition.substr(equals + 1));
    const bool holds = wanted.ends_with('*') ? text.starts_with(wanted.substr(0, wanted.size() - 1))
                                             : text == wanted;
    return holds && (comma == conditions.npos || has_members(item, conditions.substr(comma + 1)));
}

Json item_of(const Json& list, const std::string& step) {
    if (const auto place = parse_integer(step);
        place && *place >= 1 && *place <= std::ssize(list)) {
        return list[*place - 1];
    }
    Json sums;
    for (const Json& item : list) {
        if (!has_members(item, step)) continue;
        if (step.find('*') == std::string::npos) return item;
        for (const auto& member : item.items()) {
            if (!member.value().is_number()) continue;
            Json& sum = sums[member.key()];
            sum = (sum.is_null() ? 0 : sum.get<double>()) + member.value().get<double>();
        }
    }
    if (sums.is_null()) {
        throw BadInput(fmt::format("a list of {} items has no item {}", list.size(), quote(step)));
    }
    return sums;
}

const Json& member_of(const Json& object, const std::string& step) {
    if (object.contains(step)) return object[step];
    if (object.contains("params") && object["params"].contains(step)) return object["params"][step];
    std::vector<std::string> known;
    for (const auto& member : object.items()) known.push_back(member.key());
    throw BadInput(unknown_name("metric", step, known));
}

}  // namespace

std::vector<Path> paths_in(std::string_view expression) {
    std::vector<Path> paths;
    const auto note = [&](const Path& path) {
        paths.push_back(path);
        return Json();
    };
    Evaluator(expression, note, true).run();
    return paths;
}

Json evaluate_expression(std::string_view expression,
                         const std::function<Json(const Path&)>& look_up) {
    return Evaluator(expression, look_up, false).run();
}

std::optional<double> number_from(std::string_view expression,
                                  const std::function<Json(const Path&)>& look_up) {
    try {
        const Json result = evaluate_expression(expression, look_up);
        if (result.is_boolean()) return result.get<bool>() ? 1 : 0;
        return result.is_number() ? std::optional(result.get<double>()) : std::nullopt;
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

Json follow_path(const Json& record, const Path& path) {
    Json value = member_of(record, path.front());
    for (const std::string& step : std::span(path).subspan(1)) {
        if (!value.is_structured()) {
            throw BadInput(fmt::format("{} has no part {}", quote(json_line(value)), quote(step)));
        }
        value = value.is_array() ? item_of(value, step) : member_of(value, step);
    }
    if (value.is_null()) {
        throw BadInput(fmt::format("{} has no value for this design and technology",
                                   quote(boost::join(path, "."))));
    }
    return value;
}

}  // namespace gfsim::explore
