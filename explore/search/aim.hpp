#pragma once

#include <span>
#include <vector>

#include "explore/search/surrogate.hpp"

namespace gfsim::explore {

/// A front to improve, in logarithms of figures, which are named by their places in a list.
class Aim {
public:
    /// A figure times its sign is a cost.
    struct Term {
        std::size_t figure;
        double sign;
        /// For a bound, the greatest cost.
        double limit = 0;
    };

    Aim(std::vector<Term> objectives, std::vector<Term> bounds)
        : objectives_(std::move(objectives)), bounds_(std::move(bounds)) {}

    /// Returns whether the design is on the front so far, or the nearest to the bounds.
    bool add(std::span<const double> figures);
    /// How far beyond the front a design is expected to lie, times its chance to be within the
    /// bounds. While none is within them, how much nearer to them it should come.
    double promise(std::span<const Belief> beliefs) const;

private:
    std::vector<Term> objectives_;
    std::vector<Term> bounds_;
    std::vector<std::vector<double>> front_;
    std::optional<double> least_miss_;
};

}  // namespace gfsim::explore
