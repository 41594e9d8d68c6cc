#include "explore/synthesis/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gfsim::explore {
namespace {

double dot(const Numbers& a, const Numbers& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Gauss-Newton steps. The unknowns are multiples of the starting values.
class Fit {
public:
    Fit(const std::function<Numbers(const Numbers&)>& errors, const Numbers& start,
        double stiffness)
        : errors_(errors),
          start_(start),
          stiffness_(stiffness),
          at_(point(Numbers(start.size(), 1))) {}

    Numbers run() {
        constexpr int max_steps = 12;
        for (int i = 0; i < max_steps && step(); ++i) {
        }
        return coefficients(at_.scales);
    }

private:
    struct Point {
        Numbers scales;
        /// The errors, and then the pull on each coefficient.
        Numbers residuals;
    };

    Numbers coefficients(Numbers scales) const {
        std::ranges::transform(scales, start_, scales.begin(), std::multiplies{});
        return scales;
    }

    Point point(const Numbers& scales) const {
        Numbers residuals = errors_(coefficients(scales));
        for (const double scale : scales) residuals.push_back(stiffness_ * (scale - 1));
        return {scales, residuals};
    }

    std::vector<Numbers> slopes() const {
        constexpr double nudge = 0.02;
        std::vector<Numbers> columns;
        for (std::size_t i = 0; i < start_.size(); ++i) {
            Numbers scales = at_.scales;
            scales[i] += nudge;
            Numbers& column = columns.emplace_back(point(scales).residuals);
            std::ranges::transform(column, at_.residuals, column.begin(),
                                   [](double to, double from) { return (to - from) / nudge; });
        }
        return columns;
    }

    /// Of the problem as it looks from here, by coordinate descent.
    Numbers linear_optimum() const {
        constexpr int sweeps = 20'000;
        const std::vector<Numbers> columns = slopes();
        auto [scales, residuals] = at_;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (std::size_t i = 0; i < scales.size(); ++i) {
                const Numbers& column = columns[i];
                const double move =
                    std::max(-scales[i], -dot(column, residuals) / dot(column, column));
                scales[i] += move;
                for (std::size_t k = 0; k < column.size(); ++k) residuals[k] += move * column[k];
            }
        }
        return scales;
    }

    /// False once there is nothing left to gain.
    bool step() {
        constexpr double least_gain = 1e-4;
        const Numbers target = linear_optimum();
        const double before = dot(at_.residuals, at_.residuals);
        for (const double share : {1.0, 0.5, 0.25, 0.125}) {
            Numbers scales = at_.scales;
            std::ranges::transform(scales, target, scales.begin(), [&](double from, double to) {
                return std::lerp(from, to, share);
            });
            Point next = point(scales);
            if (dot(next.residuals, next.residuals) >= before * (1 - least_gain)) continue;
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
