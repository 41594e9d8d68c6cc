#include <fmt/core.h>

#include <cstdio>
#include <iostream>

#include "base/text.hpp"
#include "explore/cli/command.hpp"
#include "explore/sweep/wire.hpp"

namespace gfsim::explore {
namespace {

int evaluate_lines(const Arguments& arguments) {
    arguments.operands(0, 0);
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
    .run = evaluate_lines,
});

}  // namespace
}  // namespace gfsim::explore
