#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gfsim::explore {

/// From the log of a Yosys run that ABC broke off: at which step, and ABC's own reason. Yosys
/// itself only says that a file is missing. Nothing if the log does not show that ABC started.
std::optional<std::string> abc_failure(std::string_view log);

}  // namespace gfsim::explore
