#include "explore/synthesis/liberty.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::explore {
namespace {

using Form = LibertyStatement::Form;
using Value = LibertyStatement::Value;

constexpr int max_depth = 32;

bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) {}

    LibertyStatement library() {
        skip_blanks();
        if (rest_.empty()) throw BadInput("the file is empty");
        if (!rest_.starts_with("library")) refuse_as_not("a Liberty 'library' group");
        LibertyStatement top = statement(0);
        if (top.name != "library" || top.form != Form::group) {
            top.refuse("expected a Liberty 'library' group");
        }
        skip_blanks();
        if (!rest_.empty()) refuse_as_not("the end of the file after the library");
        return top;
    }

private:
    [[noreturn]] void refuse_as_not(std::string_view expected) const {
        constexpr std::size_t shown = 24;
        const std::string found =
            rest_.empty() ? "the end of the file"
                          : quote(rest_.substr(0, std::min(shown, rest_.find('\n', 1))));
        throw BadInput(fmt::format("line {}: expected {}, found {}", line_, expected, found));
    }

    void advance(std::size_t count) {
        const std::string_view passed = rest_.substr(0, count);
        line_ += static_cast<int>(std::ranges::count(passed, '\n'));
        rest_.remove_prefix(passed.size());
    }

    /// The length of a backslash with the line end that follows it, or 0.
    std::size_t continuation() const {
        if (!rest_.starts_with('\\')) return 0;
        const std::size_t end = rest_.find_first_not_of(" \t\r", 1);
        return end != rest_.npos && rest_[end] == '\n' ? end + 1 : 0;
    }

    void skip_blanks(bool within_line = false) {
        while (!rest_.empty() && !(within_line && rest_.front() == '\n')) {
            if (is_space(rest_.front())) {
                advance(1);
            } else if (const std::size_t length = continuation()) {
                advance(length);
            } else if (rest_.starts_with("//")) {
                advance(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == rest_.npos) refuse_as_not("a comment that ends");
                advance(end + 2);
            } else {
                return;
            }
        }
    }

    bool take(char symbol) {
        skip_blanks();
        if (!rest_.starts_with(symbol)) return false;
        advance(1);
        return true;
    }

    std::string word(std::string_view delimiters, std::string_view expected) {
        std::size_t length = 0;
        for (; length < rest_.size(); ++length) {
            const char letter = rest_[length];
            if (static_cast<unsigned char>(letter) <= ' ' || letter == '"' || letter == '\\' ||
                delimiters.find(letter) != delimiters.npos || rest_.substr(length, 2) == "/*") {
                break;
            }
        }
        if (length == 0) refuse_as_not(expected);
        std::string text(rest_.substr(0, length));
        advance(length);
        return text;
    }

    std::string quoted_text() {
        const int first_line = line_;
        std::string text;
        for (advance(1); !rest_.starts_with('"');) {
            if (rest_.empty())
                throw BadInput(fmt::format("line {}: a quote never ends", first_line));
            if (const std::size_t length = continuation()) {
                advance(length);
                continue;
            }
            const std::size_t run = rest_.front() == '\\' ? 2 : rest_.find_first_of("\"\\");
            text += rest_.substr(0, run);
            advance(run);
        }
        advance(1);
        std::ranges::replace_if(text, is_space, ' ');
        return text;
    }

    Value value(std::string_view delimiters) {
        skip_blanks();
        if (rest_.starts_with('"')) return {quoted_text(), true};
        return {word(delimiters, "a value"), false};
    }

    /// An expression may have several words. The end of the line will do for a semicolon.
    void read_simple_value(LibertyStatement& result) {
        do {
            result.values.push_back(value(";{}:"));
            skip_blanks(true);
        } while (rest_.find_first_of(";}\n") != 0 && !rest_.empty());
    }

    LibertyStatement statement(int depth) {
        LibertyStatement result{.line = line_, .name = word("(){}:;,", "a name or '}'")};
        if (depth > max_depth) result.refuse("groups are nested too deeply");
        if (take(':')) {
            read_simple_value(result);
        } else if (take('(')) {
            for (; !take(')'); take(',')) result.values.push_back(value("(){};,"));
            result.form = take('{') ? Form::group : Form::complex;
            while (result.form == Form::group && !take('}')) {
                result.children.push_back(statement(depth + 1));
            }
        } else {
            refuse_as_not(fmt::format("':' or '(' after {}", quote(result.name)));
        }
        while (take(';')) {
        }
        return result;
    }

    std::string_view rest_;
    int line_ = 1;
};

void print(const LibertyStatement& statement, std::string& text) {
    std::vector<std::string> values;
    values.reserve(statement.values.size());
    for (const Value& value : statement.values) {
        values.push_back(value.is_quoted ? '"' + value.text + '"' : value.text);
    }
    if (statement.form == Form::simple) {
        text += fmt::format("{} : {};\n", statement.name, join(values, " "));
    } else if (statement.form == Form::complex) {
        text += fmt::format("{} ({});\n", statement.name, join(values));
    } else {
        text += fmt::format("{} ({}) {{\n", statement.name, join(values));
        for (const LibertyStatement& child : statement.children) print(child, text);
        text += "}\n";
    }
}

}  // namespace

std::string_view LibertyStatement::value() const {
    return values.empty() ? std::string_view() : values.front().text;
}

const LibertyStatement* LibertyStatement::find(std::string_view child) const {
    const auto found = std::ranges::find(children, child, &LibertyStatement::name);
    return found != children.end() ? &*found : nullptr;
}

std::vector<const LibertyStatement*> LibertyStatement::all(std::string_view child) const {
    std::vector<const LibertyStatement*> found;
    for (const LibertyStatement& other : children) {
        if (other.name == child) found.push_back(&other);
    }
    return found;
}

std::string_view LibertyStatement::text(std::string_view child) const {
    const LibertyStatement* found = find(child);
    return found != nullptr ? trim(found->value()) : std::string_view();
}

std::optional<double> LibertyStatement::number(std::string_view child) const {
    const LibertyStatement* found = find(child);
    if (found == nullptr) return std::nullopt;
    const std::vector<double> listed = found->numbers();
    if (listed.size() != 1) found->refuse(fmt::format("{} must be one number", child));
    return listed.front();
}

std::vector<double> LibertyStatement::numbers() const {
    constexpr std::string_view separators = ", +";
    std::vector<double> listed;
    for (const Value& item : values) {
        const std::string& digits = item.text;
        for (std::size_t at = digits.find_first_not_of(separators); at != digits.npos;) {
            double number = 0;
            const auto [end, error] =
                std::from_chars(digits.data() + at, digits.data() + digits.size(), number);
            if (error != std::errc() || !std::isfinite(number)) {
                refuse(fmt::format("{} has {} in place of a number", quote(name), quote(digits)));
            }
            listed.push_back(number);
            at = digits.find_first_not_of(separators, end - digits.data());
        }
    }
    return listed;
}

void LibertyStatement::refuse(std::string_view cause) const {
    throw BadInput(fmt::format("line {}: {}", line, cause));
}

LibertyStatement parse_liberty(std::string_view text) {
    if (text.find('\n') != text.npos) return Parser(text).library();
    std::string with_line_feeds(text);  // Its lines may end in carriage returns alone.
    std::ranges::replace(with_line_feeds, '\r', '\n');
    return Parser(with_line_feeds).library();
}

std::string print_liberty(const LibertyStatement& statement) {
    std::string text;
    print(statement, text);
    return text;
}

}  // namespace gfsim::explore
