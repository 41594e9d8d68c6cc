#pragma once

#include <functional>
#include <vector>

namespace gfsim::explore {

using Numbers = std::vector<double>;

/// Positive coefficients that make the sum of the squared errors least. Each is drawn
/// towards its value in `start`: doubling or halving it costs as much as one error of `stiffness`.
/// So those that the errors do not decide stay there. The errors may be piecewise linear.
Numbers fit_least_squares(const std::function<Numbers(const Numbers&)>& errors,
                          const Numbers& start, double stiffness);

}  // namespace gfsim::explore
