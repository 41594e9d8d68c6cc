#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Text for people to read.

namespace gfsim::explore {

/// Rows of text in aligned columns.
class Table {
public:
    /// A letter for each column: 'r' aligns it to the right. Other columns align to the left.
    explicit Table(std::string alignment = "") : alignment_(std::move(alignment)) {}

    void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
    bool empty() const { return rows_.empty(); }
    std::string to_string(int indent = 0) const;

private:
    std::string alignment_;
    std::vector<std::vector<std::string>> rows_;
};

/// Four significant digits, or the whole part if that is longer: "1.793", "32", "85,072".
std::string readable(double value);

/// "1 point", "1,200 points"
std::string counted(std::int64_t count, std::string_view noun);

/// A paragraph broken at spaces, each line indented and ended.
std::string wrapped(std::string_view text, int indent);

/// One word of a shell command, in quotes if it needs them.
std::string shell_word(std::string_view word);

/// With a space for each control character, so that a user's text cannot steer the terminal.
std::string printable(std::string_view text);

}  // namespace gfsim::explore
