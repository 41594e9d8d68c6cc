#include "explore/synthesis/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gfsim::explore {
namespace {

double dot(const Numbers& a, const Numbers& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Gauss-Newton steps. Each unknown is the number of times that a starting value is doubled.
class Fit {
public:
    Fit(const std::function<Numbers(const Numbers&)>& errors, const Numbers& start,
        double stiffness)
        : errors_(errors),
          start_(start),
          stiffness_(stiffness),
          at_(point(Numbers(start.size()))) {}

    Numbers run() {
        descend();
        // A gate that is on no critical path has no slope, so the descent may never try it.
        Point best = at_;
        for (std::size_t i = 0; i < start_.size(); ++i) {
            Numbers doublings = best.doublings;
            ++doublings[i];
            at_ = point(doublings);
            descend();
            if (at_.loss() < best.loss()) best = at_;
        }
        return coefficients(best.doublings);
    }

private:
    struct Point {
        Numbers doublings;
        /// The errors, and then the pull on each coefficient.
        Numbers residuals;

        double loss() const { return dot(residuals, residuals); }
    };

    void descend() {
        constexpr int max_steps = 20;
        for (int i = 0; i < max_steps && step(); ++i) {
        }
    }

    Numbers coefficients(Numbers doublings) const {
        std::ranges::transform(doublings, start_, doublings.begin(),
                               [](double count, double start) { return start * std::exp2(count); });
        return doublings;
    }

    Point point(const Numbers& doublings) const {
        Numbers residuals = errors_(coefficients(doublings));
        for (const double count : doublings) residuals.push_back(stiffness_ * count);
        return {doublings, residuals};
    }

    std::vector<Numbers> slopes() const {
        constexpr double nudge = 0.02;
        std::vector<Numbers> columns;
        for (std::size_t i = 0; i < start_.size(); ++i) {
            Numbers doublings = at_.doublings;
            doublings[i] += nudge;
            Numbers& column = columns.emplace_back(point(doublings).residuals);
            std::ranges::transform(column, at_.residuals, column.begin(),
                                   [](double to, double from) { return (to - from) / nudge; });
        }
        return columns;
    }

    /// Of the problem as it looks from here, within one doubling, by coordinate descent.
    Numbers linear_optimum() const {
        constexpr int sweeps = 20'000;
        const std::vector<Numbers> columns = slopes();
        auto [doublings, residuals] = at_;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (std::size_t i = 0; i < doublings.size(); ++i) {
                const Numbers& column = columns[i];
                const double move = std::clamp(-dot(column, residuals) / dot(column, column),
                                               at_.doublings[i] - 1 - doublings[i],
                                               at_.doublings[i] + 1 - doublings[i]);
                doublings[i] += move;
                for (std::size_t k = 0; k < column.size(); ++k) residuals[k] += move * column[k];
            }
        }
        return doublings;
    }

    /// False once there is nothing left to gain.
    bool step() {
        constexpr double least_gain = 1e-4;
        const Numbers target = linear_optimum();
        for (const double share : {1.0, 0.5, 0.25, 0.125}) {
            Numbers doublings = at_.doublings;
            std::ranges::transform(
                doublings, target, doublings.begin(),
                [&](double from, double to) { return std::lerp(from, to, share); });
            Point next = point(doublings);
            if (next.loss() >= at_.loss() * (1 - least_gain)) continue;
            at_ = std::move(next);
            return true;
        }
        return false;
    }

    const std::function<Numbers(const Numbers&)>& errors_;
    const Numbers& start_;
    double stiffness_;
    Point at_;
};

}  // namespace

Numbers fit_least_squares(const std::function<Numbers(const Numbers&)>& errors,
                          const Numbers& start, double stiffness) {
    return Fit(errors, start, stiffness).run();
}

}  // namespace gfsim::explore
