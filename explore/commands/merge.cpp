#include "explore/sweep/merge.hpp"

#include "explore/cli/design_arguments.hpp"

namespace gfsim::explore {
namespace {

int merge(const Arguments& arguments) {
    const std::vector<std::string>& shards = arguments.operands(1, Arguments::any_number);
    return merge_shards(shards, arguments.text("out"), !arguments.has("no-report"));
}

const CommandRegistration merge_command({
    .name = "merge",
    .operands = "DIR... --out DIR",
    .summary = "Join the shards of a sweep",
    .options = {{"out", "DIR", "folder for the whole sweep's results"}, no_report_option()},
    .run = merge,
});

}  // namespace
}  // namespace gfsim::explore
