#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "explore/cli/design_arguments.hpp"
#include "explore/io/json_output.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

Json summary_json(const arch::Architecture& architecture) {
    Json parameters = Json::array();
    for (const arch::Parameter& parameter : architecture.parameters) {
        parameters.push_back(parameter.name);
    }
    return {{"arch", architecture.name},
            {"op", architecture.op},
            {"summary", architecture.summary},
            {"source", architecture.source},
            {"parameters", parameters}};
}

int list(const Arguments& arguments) {
    arguments.operands(0, 0);
    Json json = Json::array();
    Table table;
    for (const arch::Architecture* architecture : arch::architectures()) {
        json.push_back(summary_json(*architecture));
        table.add({architecture->name, architecture->op, architecture->summary});
    }
    fmt::print("{}", arguments.has("json") ? json_document(json) : table.to_string());
    return exit_success;
}

const CommandRegistration list_command({
    .name = "list",
    .summary = "List the architectures",
    .options = {json_option()},
    .run = list,
});

}  // namespace
}  // namespace gfsim::explore
