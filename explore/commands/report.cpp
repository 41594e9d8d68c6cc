#include <fmt/core.h>

#include <span>

#include "explore/cli/command.hpp"
#include "explore/point/design_text.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/publish.hpp"

namespace gfsim::explore {
namespace {

/// Python reads these, under the same names.
std::vector<Option> paper_options() {
    return {
        {"rows", "KEY,...", "parameters that make the rows of tables/designs", true},
        {"columns", "KEY,...", "those that make its columns; after --rows, by default arch", true},
        {"show", "FIELD", "a figure in it, which may be an expression", true},
        {"series", "KEY,...", "what makes a series in the plots of the fronts", true},
        {"label", "KEY,...", "what labels their points: by default d; or none", true},
    };
}

int report(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands(1, Arguments::any_number);
    std::vector<std::string> words{"--figures"};
    for (const auto& [key, values] : parse_settings(std::span(operands).subspan(1)))
        words.push_back(fmt::format("--only={}={}", key, values));
    for (const Option& option : paper_options()) {
        for (const std::string& text : arguments.texts(option.name))
            words.push_back(fmt::format("--{}={}", option.name, text));
    }
    // The open store keeps a sweep out of the folder while Python reads it.
    Store store(operands[0], Store::Access::read);
    store.require_finished();
    return render_report(store.folder(), words);
}

const CommandRegistration report_command({
    .name = "report",
    .operands = "DIR [KEY=VALUE,...]...",
    .summary = "Write a sweep's report again, with its plots and tables as files for a paper",
    .options = paper_options(),
    .run = report,
});

}  // namespace
}  // namespace gfsim::explore
