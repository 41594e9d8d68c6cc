#include "explore/synthesis/options.hpp"

#include <fmt/core.h>

#include "explore/synthesis/flow.hpp"

namespace gfsim::explore {

Option liberty_option() {
    return {"liberty", "FILE", "cell library: a Liberty file, plain or gzipped"};
}

Option timeout_option() {
    return {"timeout", "SECONDS",
            fmt::format("stop a tool that runs longer (default {})", FlowOptions().limit_seconds)};
}

double timeout_seconds_from(const Arguments& arguments) {
    constexpr int max_seconds = 1'000'000'000;
    const auto seconds = arguments.integer("timeout", 1, max_seconds);
    return seconds ? static_cast<double>(*seconds) : FlowOptions().limit_seconds;
}

}  // namespace gfsim::explore
