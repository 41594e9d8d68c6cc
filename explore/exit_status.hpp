#pragma once

namespace gfsim::explore {

constexpr int exit_success = 0;
/// A model disagreed with the reference, or a point or a tool failed.
constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;

}  // namespace gfsim::explore
