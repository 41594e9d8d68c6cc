#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax of Liberty files. Whatever is wrong is thrown as BadInput, with its line.

namespace gfsim::explore::liberty {

class Statement;

/// The text, and where each statement starts in it. Values are read when they are asked for, so
/// the memory is a small multiple of the text's, whatever that holds.
class File {
public:
    static constexpr std::size_t max_bytes = 1'000'000'000;

    /// In any encoding that extends ASCII, and of at most max_bytes. Messages start with `label`.
    explicit File(std::string text, std::string label = "");
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    Statement library() const;

private:
    friend Statement;
    class Scanner;
    struct Entry {
        std::uint32_t offset;
        /// The first entry that is not inside this one.
        std::uint32_t next;
    };

    void index_statement(Scanner& scanner, int depth);

    std::string text_;
    std::string label_;
    std::deque<Entry> entries_;
};

/// `name : value;`, `name (values);` or `name (values) { children }`. Its file must outlive it.
class Statement {
public:
    std::string_view name() const;
    /// The values without their quotes, and a space between them.
    std::string value() const;
    /// The values, also those that share a pair of quotes, as in `related_pin : "A B"`.
    std::vector<std::string> words() const;
    std::vector<double> numbers() const;

    std::vector<Statement> all(std::string_view child) const;
    /// Of several, the last one counts.
    std::optional<Statement> find(std::string_view child) const;
    Statement at(std::string_view child) const;

    /// A child's value in lower case; empty if there is no such child.
    std::string keyword(std::string_view child) const;
    std::optional<double> number(std::string_view child) const;
    /// False if there is no such child.
    bool flag(std::string_view child) const;

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    friend File;
    Statement(const File& file, std::uint32_t index) : file_(&file), index_(index) {}

    File::Scanner scanner() const;
    template <typename Visit>
    void for_each(std::string_view child, const Visit& visit) const;

    const File* file_;
    std::uint32_t index_;
};

}  // namespace gfsim::explore::liberty
