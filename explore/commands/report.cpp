#include "explore/store/store.hpp"
#include "explore/sweep/publish.hpp"

namespace gfsim::explore {
namespace {

int report(const Arguments& arguments) {
    // The open store keeps a sweep out of the folder while Python reads it.
    Store store(arguments.operands(1, 1)[0], Store::Access::read);
    store.require_finished();
    return render_report(store.folder(), true);
}

const CommandRegistration report_command({
    .name = "report",
    .operands = "DIR",
    .summary = "Write a sweep's report again, with its plots and tables as files for a paper",
    .run = report,
});

}  // namespace
}  // namespace gfsim::explore
