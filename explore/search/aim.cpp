#include "explore/search/aim.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gfsim::explore {
namespace {

double chance_positive(const Belief& gain) {
    return std::erfc(-gain.mean / gain.deviation / std::numbers::sqrt2) / 2;
}

double expected_positive_part(const Belief& gain) {
    const double z = gain.mean / gain.deviation;
    return gain.mean * chance_positive(gain) +
           gain.deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

bool covers(const std::vector<double>& a, const std::vector<double>& b) {
    return std::ranges::equal(a, b, std::less_equal{});
}

}  // namespace

bool Aim::add(std::span<const double> figures) {
    double miss = 0;
    for (const auto& [figure, sign, limit] : bounds_)
        miss = std::max(miss, sign * figures[figure] - limit);
    least_miss_ = std::min(least_miss_.value_or(miss), miss);
    if (miss > 0) return least_miss_ == miss;
    std::vector<double> costs;
    costs.reserve(objectives_.size());
    for (const Term& term : objectives_) costs.push_back(term.sign * figures[term.figure]);
    if (std::ranges::any_of(front_, [&](const auto& point) { return covers(point, costs); }))
        return false;
    std::erase_if(front_, [&](const auto& point) { return covers(costs, point); });
    front_.push_back(std::move(costs));
    return true;
}

double Aim::promise(std::span<const Belief> beliefs) const {
    const auto gain = [&](const Term& term, double cost) {
        return Belief{cost - term.sign * beliefs[term.figure].mean, beliefs[term.figure].deviation};
    };
    const auto certainty = [](const Belief& belief) { return belief.mean / belief.deviation; };
    // The least of several gains: a design must keep every bound, and beat every point in
    // something.
    std::optional<Belief> least;
    const auto require = [&](const Belief& belief) {
        if (!least || belief.mean + belief.deviation < least->mean + least->deviation)
            least = belief;
    };
    double chance = 1;
    for (const Term& bound : bounds_) {
        if (front_.empty()) {
            require(gain(bound, bound.limit + least_miss_.value_or(0)));
        } else {
            chance *= chance_positive(gain(bound, bound.limit));
        }
    }
    for (const std::vector<double>& point : front_) {
        Belief best = gain(objectives_[0], point[0]);
        for (std::size_t i = 1; i < point.size(); ++i)
            best = std::ranges::max(best, gain(objectives_[i], point[i]), {}, certainty);
        require(best);
    }
    return least ? chance * expected_positive_part(*least) : 1;
}

}  // namespace gfsim::explore
