#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "explore/exit_status.hpp"

namespace gfsim::explore {

struct Option {
    /// Without the dashes.
    std::string name;
    /// Such as "DIR"; empty if the option takes no value.
    std::string value_name;
    std::string help;
    bool repeatable = false;
};

class Arguments;

struct Command {
    std::string name;
    /// What follows the name, such as "ARCH KEY=VALUE...".
    std::string operands;
    /// One line, without a full stop.
    std::string summary;
    std::vector<Option> options;
    /// Returns the exit status. BadInput becomes exit_bad_input, other exceptions exit_failure.
    std::function<int(const Arguments&)> run;
};

/// One of these at namespace scope adds a command to the program.
struct CommandRegistration {
    explicit CommandRegistration(Command command);
};

/// In the order of their names.
std::vector<const Command*> commands();

/// Throws BadInput, with the nearest name, if there is none.
const Command& find_command(std::string_view name);

/// The words after a command's name. Everything here throws BadInput for a wrong use.
class Arguments {
public:
    static constexpr std::size_t any_number = -1;

    Arguments(const Command& command, const std::vector<std::string>& words);

    /// The words that are not options, of which there must be from `least` to `most`.
    const std::vector<std::string>& operands(std::size_t least, std::size_t most) const;

    bool has(const std::string& option) const { return !texts(option).empty(); }
    /// The value of an option that is required.
    const std::string& text(const std::string& option) const;
    std::string text_or(const std::string& option, std::string_view fallback) const;
    /// The values of a repeatable option.
    std::vector<std::string> texts(const std::string& option) const;
    /// Of several repeatable options: each name and value, as they came.
    std::vector<std::pair<std::string, std::string>> in_order(
        const std::vector<std::string>& options) const;
    std::optional<std::int64_t> integer(const std::string& option, std::int64_t least,
                                        std::int64_t greatest) const;

private:
    const Option& declared(const std::string& option) const;

    const Command& command_;
    std::vector<std::string> operands_;
    std::vector<std::pair<std::string, std::string>> options_;
};

}  // namespace gfsim::explore
