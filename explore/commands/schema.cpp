#include "explore/sweep/schema.hpp"

#include <nlohmann/json.hpp>

#include "explore/cli/command.hpp"

namespace gfsim::explore {
namespace {

int schema(const Arguments& arguments) {
    arguments.operands(0, 0);
    print_json(arguments.has("fields") ? fields_json() : config_schema());
    return exit_success;
}

const CommandRegistration schema_command({
    .name = "schema",
    .summary = "Print the JSON Schema of a sweep's config, for an editor's completion",
    .options = {{"fields", "", "print the definition of each result field instead"}},
    .run = schema,
});

}  // namespace
}  // namespace gfsim::explore
