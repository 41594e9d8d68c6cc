#include "explore/synthesis/liberty/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::explore::liberty {
namespace {

bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
    constexpr std::string_view separators = ", ";
    for (std::size_t at = text.find_first_not_of(separators); at != text.npos;) {
        const std::size_t end = text.find_first_of(separators, at);
        visit(text.substr(at, end - at));
        at = text.find_first_not_of(separators, end);
    }
}

}  // namespace

class File::Scanner {
public:
    Scanner(const File& file, std::size_t offset)
        : label_(file.label_), text_(file.text_), rest_(text_.substr(offset)) {}

    std::uint32_t offset() const { return text_.size() - rest_.size(); }

    [[noreturn]] void refuse(std::string_view cause) const {
        throw BadInput(fmt::format("{}line {}: {}", label_,
                                   1 + std::ranges::count(text_.substr(0, offset()), '\n'), cause));
    }

    [[noreturn]] void refuse_as_not(std::string_view expected) const {
        constexpr std::size_t shown = 24;
        refuse(fmt::format("expected {}, found {}", expected,
                           rest_.empty()
                               ? "the end of the file"
                               : quote(rest_.substr(0, std::min(shown, rest_.find('\n', 1))))));
    }

    /// What follows the white space and the comments.
    std::string_view skip_blanks(bool within_line = false) {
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
                break;
            }
        }
        return rest_;
    }

    bool take(char symbol) {
        if (!skip_blanks().starts_with(symbol)) return false;
        advance(1);
        return true;
    }

    std::string_view name() { return word("(){}:;,", "a name or '}'"); }

    /// Reads a name and adds its values to `values`. True if they were in brackets.
    bool head(std::string& values) {
        const std::string_view key = name();
        if (take('(')) {
            for (; !take(')'); take(',')) add_value("(){};,", values);
            return true;
        }
        if (!take(':')) refuse_as_not(fmt::format("':' or '(' after {}", quote(key)));
        // An expression may have several words. The end of the line will do for a semicolon.
        do {
            add_value(";{}:", values);
        } while (!skip_blanks(true).empty() && rest_.substr(0, 1).find_first_of(";}\n") != 0);
        return false;
    }

private:
    std::string_view advance(std::size_t count) {
        const std::string_view passed = rest_.substr(0, count);
        rest_.remove_prefix(passed.size());
        return passed;
    }

    /// The length of a backslash with the line end that follows it, or 0.
    std::size_t continuation() const {
        if (!rest_.starts_with('\\')) return 0;
        const std::size_t end = rest_.find_first_not_of(" \t\r", 1);
        return end != rest_.npos && rest_[end] == '\n' ? end + 1 : 0;
    }

    std::string_view word(std::string_view delimiters, std::string_view expected) {
        std::size_t length = 0;
        for (; length < rest_.size(); ++length) {
            const char letter = rest_[length];
            const std::string_view pair = rest_.substr(length, 2);
            if (static_cast<unsigned char>(letter) <= ' ' || letter == '"' || letter == '\\' ||
                delimiters.find(letter) != delimiters.npos || pair == "/*" || pair == "//") {
                break;
            }
        }
        if (length == 0) refuse_as_not(expected);
        return advance(length);
    }

    void add_value(std::string_view delimiters, std::string& values) {
        values += ' ';
        if (!skip_blanks().starts_with('"')) {
            values += word(delimiters, "a value");
            return;
        }
        const Scanner start = *this;
        for (advance(1); !rest_.starts_with('"');) {
            if (rest_.empty()) start.refuse("a quote never ends");
            if (rest_.starts_with("\\\"")) {
                advance(2);  // Escaped quotes surround a name that starts with a digit.
            } else if (const std::size_t length = continuation()) {
                advance(length);
            } else {
                values += advance(1).front();
            }
        }
        advance(1);
    }

    std::string_view label_;
    std::string_view text_;
    std::string_view rest_;
};

File::File(std::string text, std::string label) : text_(std::move(text)), label_(std::move(label)) {
    if (text_.find('\0') != text_.npos) {
        throw BadInput(label_ +
                       "it has zero bytes, so it is not plain text: is it UTF-16, or compiled?");
    }
    if (text_.find('\n') == text_.npos) std::ranges::replace(text_, '\r', '\n');
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    Scanner scanner(*this, text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    if (scanner.skip_blanks().empty()) throw BadInput(label_ + "the file is empty");
    if (!scanner.skip_blanks().starts_with("library")) {
        scanner.refuse_as_not("a Liberty 'library' group");
    }
    index_statement(scanner, 0);
    if (!scanner.skip_blanks().empty()) {
        scanner.refuse_as_not("the end of the file after the library");
    }
}

void File::index_statement(Scanner& scanner, int depth) {
    constexpr int max_depth = 32;
    if (depth > max_depth) scanner.refuse("groups are nested too deeply");
    if (scanner.skip_blanks().starts_with("include_file")) {
        scanner.refuse("include_file is not followed: give each file as a library of its own");
    }
    Entry& entry = entries_.emplace_back(Entry{.offset = scanner.offset()});
    if (std::string values; scanner.head(values) && scanner.take('{')) {
        while (!scanner.take('}')) index_statement(scanner, depth + 1);
    }
    entry.next = entries_.size();
    while (scanner.take(';')) continue;
}

Statement File::library() const {
    return {*this, 0};
}

File::Scanner Statement::scanner() const {
    return {*file_, file_->entries_[index_].offset};
}

std::string_view Statement::name() const {
    return scanner().name();
}

std::string Statement::value() const {
    std::string values;
    scanner().head(values);
    std::ranges::replace_if(values, is_space, ' ');
    return std::string(trim(values));
}

std::vector<std::string> Statement::words() const {
    constexpr std::size_t max_words = 10'000;
    std::vector<std::string> listed;
    for_each_word(value(), [&](std::string_view word) {
        if (listed.size() == max_words) refuse(fmt::format("{} lists too much", name()));
        listed.emplace_back(word);
    });
    return listed;
}

std::vector<double> Statement::numbers() const {
    std::vector<double> listed;
    for_each_word(value(), [&](std::string_view word) {
        const char* last = word.data() + word.size();
        double& number = listed.emplace_back();
        const auto [end, error] =
            std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, number);
        if (error != std::errc() || end != last || !std::isfinite(number)) {
            refuse(fmt::format("{} has {} in place of a number", quote(name()), quote(word)));
        }
    });
    return listed;
}

template <typename Visit>
void Statement::for_each(std::string_view child, const Visit& visit) const {
    const std::deque<File::Entry>& entries = file_->entries_;
    const std::uint32_t end = entries[index_].next;
    for (std::uint32_t i = index_ + 1; i < end; i = entries[i].next) {
        const Statement other(*file_, i);
        if (file_->text_[entries[i].offset] == child.front() && other.name() == child) visit(other);
    }
}

std::vector<Statement> Statement::all(std::string_view child) const {
    std::vector<Statement> found;
    for_each(child, [&](const Statement& other) { found.push_back(other); });
    return found;
}

std::optional<Statement> Statement::find(std::string_view child) const {
    std::optional<Statement> found;
    for_each(child, [&](const Statement& other) { found = other; });
    return found;
}

Statement Statement::at(std::string_view child) const {
    if (const auto found = find(child)) return *found;
    refuse(fmt::format("the {} group has no {}", name(), child));
}

std::string Statement::keyword(std::string_view child) const {
    const auto found = find(child);
    return found ? boost::to_lower_copy(found->value()) : "";
}

std::optional<double> Statement::number(std::string_view child) const {
    const auto found = find(child);
    if (!found) return std::nullopt;
    const std::vector<double> listed = found->numbers();
    if (listed.size() != 1) found->refuse(fmt::format("{} must be one number", child));
    return listed.front();
}

bool Statement::flag(std::string_view child) const {
    const std::string word = keyword(child);
    if (word == "true" || word == "1") return true;
    if (word.empty() || word == "false" || word == "0") return false;
    at(child).refuse(fmt::format("{} must be true or false, not {}", child, quote(word)));
}

void Statement::refuse(std::string_view cause) const {
    scanner().refuse(cause);
}

}  // namespace gfsim::explore::liberty
