#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gfsim::explore {

/// The truth table of a Liberty `function`: bit r is its value when input i is bit i of r. Empty
/// if it is malformed, names anything but the inputs, or there are more than six.
std::optional<std::uint64_t> truth_table(std::string_view function,
                                         const std::vector<std::string_view>& inputs);

}  // namespace gfsim::explore
