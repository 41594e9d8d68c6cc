#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <iostream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/command.hpp"
#include "explore/goals/expression.hpp"
#include "explore/sweep/wire.hpp"

namespace gfsim::explore {
namespace {

/// Reads {"rows": N, "columns": {NAME: [VALUE...]}}, and prints the list of values.
int evaluate_in_rows(const std::string& expression) {
    const Json table = Json::parse(std::cin);
    const Json& columns = table.at("columns");
    std::vector<std::string> known;
    for (const auto& column : columns.items()) known.push_back(column.key());
    for (const Path& path : paths_in(expression)) {
        if (const std::string name = boost::join(path, "."); !columns.contains(name))
            throw BadInput(unknown_name("numeric column", name, known));
    }
    Json values = Json::array();
    for (std::size_t row = 0; row < table.at("rows"); ++row) {
        const std::optional<double> value = number_from(expression, [&](const Path& path) {
            return columns.at(boost::join(path, ".")).at(row);
        });
        values.push_back(value ? Json(*value) : Json());
    }
    print_json(values);
    return exit_success;
}

int evaluate_lines(const Arguments& arguments) {
    arguments.operands(0, 0);
    if (arguments.has("expression")) return evaluate_in_rows(arguments.text("expression"));
    for (std::string line; std::getline(std::cin, line);) {
        if (trim(line).empty()) continue;
        fmt::print("{}", answer_job_line(line));
        if (std::fflush(stdout) != 0) return exit_failure;
    }
    return exit_success;
}

const CommandRegistration evaluate_command({
    .name = "evaluate",
    .summary = "Answer a sweep's jobs from standard input; Dask workers call this",
    .options = {{"expression", "TEXT",
                 "instead, give its value in each row of a table, for the Python package"}},
    .run = evaluate_lines,
});

}  // namespace
}  // namespace gfsim::explore
