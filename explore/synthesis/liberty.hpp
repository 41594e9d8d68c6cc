#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax of Liberty files. cell_library.hpp gives it meaning.

namespace gfsim::explore {

/// `name : value;`, `name (values);` or `name (values) { children }`.
struct LibertyStatement {
    enum class Form { simple, complex, group };
    struct Value {
        std::string text;
        bool is_quoted = false;
    };

    Form form = Form::simple;
    int line = 0;
    std::string name;
    std::vector<Value> values;
    std::vector<LibertyStatement> children;

    /// The first value, or nothing.
    std::string_view value() const;
    /// The first child of that name, or null.
    const LibertyStatement* find(std::string_view child) const;
    std::vector<const LibertyStatement*> all(std::string_view child) const;
    /// A child's first value; empty if there is no such child.
    std::string_view text(std::string_view child) const;
    /// Throws BadInput if the child is there and is not a number.
    std::optional<double> number(std::string_view child) const;
    /// All the numbers in the values, such as those of a table. Throws BadInput for anything else.
    std::vector<double> numbers() const;

    /// Throws BadInput: "line 12: CAUSE".
    [[noreturn]] void refuse(std::string_view cause) const;
};

/// The `library` group. Throws BadInput, with the line, for text that is not Liberty.
LibertyStatement parse_liberty(std::string_view text);

/// In the plain layout that every tool reads.
std::string print_liberty(const LibertyStatement& statement);

}  // namespace gfsim::explore
