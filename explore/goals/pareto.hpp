#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gfsim::explore {

/// The points that no other dominates, by being at most as large in every cost and smaller in one.
/// Equal points are all kept. `costs` holds `dimensions` numbers for each point. The result is in
/// ascending order of the costs, and then of the points.
std::vector<std::size_t> pareto_front(std::span<const double> costs, std::size_t dimensions);

}  // namespace gfsim::explore
