#pragma once

#include <functional>
#include <span>
#include <string>

#include "explore/point/record.hpp"
#include "explore/sweep/plan.hpp"

// Where a sweep's points are evaluated. Each engine gives `done` a record for each point, in any
// order.

namespace gfsim::explore {

struct PointDone {
    std::function<void(const PlannedPoint&, const Record&)> take;
    /// Called before a long wait for the next.
    std::function<void()> on_idle;
};

void evaluate_locally(const Config& config, std::span<const PlannedPoint> points, int jobs,
                      const PointDone& done);

/// Through the Python package's Dask client.
void evaluate_on_cluster(const Config& config, std::span<const PlannedPoint> points,
                         const std::string& scheduler, const PointDone& done);

}  // namespace gfsim::explore
