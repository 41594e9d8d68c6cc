#include "explore/goals/pareto.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace gfsim::explore {

// In lexicographic order, only an earlier point can dominate a later one; and if one does, then so
// does a point of the front.
std::vector<std::size_t> pareto_front(std::span<const double> costs, std::size_t dimensions) {
    const auto point = [&](std::size_t index) {
        return costs.subspan(index * dimensions, dimensions);
    };
    std::vector<std::size_t> order(costs.size() / dimensions);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::ranges::lexicographical_compare, point);

    std::vector<std::size_t> front;
    std::vector<std::size_t> distinct;
    for (const std::size_t index : order) {
        if (!front.empty() && std::ranges::equal(point(front.back()), point(index))) {
            front.push_back(index);
            continue;
        }
        const auto dominates = [&](std::size_t rival) {
            return std::ranges::equal(point(rival), point(index), std::less_equal{});
        };
        // With two costs, the front's last point has the least second cost.
        const std::size_t rivals = dimensions <= 2 && !distinct.empty() ? 1 : distinct.size();
        if (std::ranges::any_of(std::span(distinct).last(rivals), dominates)) continue;
        front.push_back(index);
        distinct.push_back(index);
    }
    return front;
}

}  // namespace gfsim::explore
