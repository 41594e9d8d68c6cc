#include "explore/cli/command.hpp"

#include <fmt/core.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::explore {
namespace {

namespace po = boost::program_options;

std::map<std::string, Command, std::less<>>& registry() {
    static std::map<std::string, Command, std::less<>> by_name;
    return by_name;
}

std::vector<po::option> split_options(const Command& command,
                                      const std::vector<std::string>& words) {
    po::options_description description;
    std::vector<std::string> names{"--help"};
    for (const Option& option : command.options) {
        description.add_options()(option.name.c_str(),
                                  new po::untyped_value(option.value_name.empty()));
        names.push_back("--" + option.name);
    }
    try {
        // An abbreviation would break as soon as another option began with it.
        const int style =
            po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
        return po::command_line_parser(words).options(description).style(style).run().options;
    } catch (const po::unknown_option& error) {
        throw BadInput(command.name + ": " +
                       unknown_name("option", error.get_option_name(), names));
    } catch (const po::error& error) {
        throw BadInput(command.name + ": " + error.what());
    }
}

}  // namespace

CommandRegistration::CommandRegistration(Command command) {
    const std::string name = command.name;
    if (!registry().emplace(name, std::move(command)).second) {
        throw std::logic_error("two commands are named " + name);
    }
}

std::vector<const Command*> commands() {
    std::vector<const Command*> all;
    for (const auto& [name, command] : registry()) all.push_back(&command);
    return all;
}

const Command& find_command(std::string_view name) {
    if (const auto found = registry().find(name); found != registry().end()) return found->second;
    std::vector<std::string> names;
    for (const auto& entry : registry()) names.push_back(entry.first);
    throw BadInput(unknown_name("command", name, names));
}

Arguments::Arguments(const Command& command, const std::vector<std::string>& words)
    : command_(command) {
    for (const po::option& given : split_options(command, words)) {
        const std::string value = given.value.empty() ? "" : given.value.front();
        if (given.string_key.empty()) {
            operands_.push_back(value);
            continue;
        }
        const Option& option = declared(given.string_key);
        if (has(option.name) && !option.repeatable) {
            throw BadInput(fmt::format("--{} is given twice", option.name));
        }
        if (!option.value_name.empty() && (value.empty() || value.starts_with("--"))) {
            throw BadInput(
                fmt::format("--{0} needs a value: --{0} {1}", option.name, option.value_name));
        }
        options_.emplace_back(option.name, value);
    }
}

const Option& Arguments::declared(const std::string& option) const {
    for (const Option& candidate : command_.options) {
        if (candidate.name == option) return candidate;
    }
    throw std::logic_error(fmt::format("{} declares no option --{}", command_.name, option));
}

const std::vector<std::string>& Arguments::operands(std::size_t least, std::size_t most) const {
    if (operands_.size() >= least && operands_.size() <= most) return operands_;
    const std::string cause = operands_.size() < least
                                  ? "an argument is missing"
                                  : "unexpected argument " + quote(operands_[most]);
    throw BadInput(
        fmt::format("{}; usage: gfsim {}", cause, trim(command_.name + " " + command_.operands)));
}

const std::string& Arguments::text(const std::string& option) const {
    for (const auto& [name, value] : options_) {
        if (name == option) return value;
    }
    throw BadInput(
        fmt::format("{} needs --{} {}", command_.name, option, declared(option).value_name));
}

std::string Arguments::text_or(const std::string& option, std::string_view fallback) const {
    return has(option) ? text(option) : std::string(fallback);
}

std::vector<std::string> Arguments::texts(const std::string& option) const {
    std::vector<std::string> values;
    for (const auto& [name, value] : options_) {
        if (name == option) values.push_back(value);
    }
    return values;
}

std::vector<std::pair<std::string, std::string>> Arguments::in_order(
    const std::vector<std::string>& options) const {
    auto given = options_;
    std::erase_if(
        given, [&](const auto& option) { return std::ranges::count(options, option.first) == 0; });
    return given;
}

std::optional<std::int64_t> Arguments::integer(const std::string& option, std::int64_t least,
                                               std::int64_t greatest) const {
    if (!has(option)) return std::nullopt;
    const std::optional<std::int64_t> value = parse_integer(text(option));
    if (value && *value >= least && *value <= greatest) return value;
    throw BadInput(fmt::format("--{}: {} is not a whole number from {} to {}", option,
                               quote(text(option)), least, greatest));
}

}  // namespace gfsim::explore
