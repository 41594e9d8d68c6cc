// The dynamic programme that chooses a rule at each size.
#pragma once

#include <map>
#include <optional>

#include "arch/recursive/plan.hpp"
#include "arch/recursive/step.hpp"

namespace gfsim::arch::recursive {

/// What each gate counts, where an AND counts 1.
struct Prices {
    double operand_xor;
    double product_xor;
};

class Programme {
public:
    /// Without a limit, only cost counts.
    Programme(Prices prices, std::optional<int> max_levels)
        : prices_(prices), max_levels_(max_levels) {}

    /// The plans within the limit that no other beats in both cost and levels, the cheapest first.
    const std::vector<PlanPtr>& front(Size size);
    /// The cheapest that begins with each step.
    std::vector<PlanPtr> alternatives(Size size);
    PlanPtr schoolbook(int size) const;

private:
    /// From the cheapest on, each with a shallower product where the last had its deepest.
    /// `share_after` is how much of the levels after a product are taken to survive rebalancing.
    /// They have no weights or levels yet.
    std::vector<Plan> plans_for(Size size, const Step& step, double share_after);

    Prices prices_;
    std::optional<int> max_levels_;
    std::map<Size, std::vector<PlanPtr>> fronts_;
};

}  // namespace gfsim::arch::recursive
