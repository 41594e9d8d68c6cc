#include "explore/synthesis/least_squares.hpp"

#include <cmath>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace gfsim::explore {
namespace {

using Eigen::VectorXd;

/// As Eigen's solver asks for it. Each unknown is how often a starting value is doubled.
struct FitProblem : Eigen::DenseFunctor<double> {
    const std::function<Numbers(const Numbers&)>& errors;
    const Numbers& start;
    double stiffness;

    Numbers coefficients(const VectorXd& doublings) const {
        Numbers result = start;
        for (int i = 0; i < inputs(); ++i) result[i] *= std::exp2(doublings[i]);
        return result;
    }

    /// The errors, and then the pull on each coefficient.
    VectorXd residuals(const VectorXd& doublings) const {
        Numbers all = errors(coefficients(doublings));
        for (const double count : doublings) all.push_back(stiffness * count);
        return VectorXd::Map(all.data(), std::ssize(all));
    }

    int operator()(const VectorXd& doublings, VectorXd& result) const {
        result = residuals(doublings);
        return 0;
    }

    /// Over a step that is wide enough to see past the nearest kink.
    int df(const VectorXd& doublings, Eigen::MatrixXd& slopes) const {
        constexpr double nudge = 0.02;
        const VectorXd here = residuals(doublings);
        for (int i = 0; i < inputs(); ++i) {
            slopes.col(i) =
                (residuals(doublings + nudge * VectorXd::Unit(inputs(), i)) - here) / nudge;
        }
        return 0;
    }
};

VectorXd descend(FitProblem& problem, VectorXd doublings) {
    constexpr double least_gain = 1e-4;
    constexpr int max_trials = 60;
    Eigen::LevenbergMarquardt solver(problem);
    // The unknowns share one scale, on which a first step is about one doubling.
    solver.setExternalScaling(true);
    solver.diag().setOnes(problem.inputs());
    solver.setFactor(1);
    solver.setFtol(least_gain);
    solver.setXtol(least_gain);
    solver.setMaxfev(max_trials);
    solver.minimize(doublings);
    return doublings;
}

}  // namespace

Numbers fit_least_squares(const std::function<Numbers(const Numbers&)>& errors,
                          const Numbers& start, double stiffness) {
    const int unknowns = static_cast<int>(start.size());
    FitProblem problem{
        {unknowns, unknowns + static_cast<int>(errors(start).size())}, errors, start, stiffness};
    VectorXd best = descend(problem, VectorXd::Zero(unknowns));
    // A gate that is on no critical path has no slope, so the descent may never try it.
    for (int i = 0; i < unknowns; ++i) {
        const VectorXd other = descend(problem, best + VectorXd::Unit(unknowns, i));
        if (problem.residuals(other).norm() < problem.residuals(best).norm()) best = other;
    }
    return problem.coefficients(best);
}

}  // namespace gfsim::explore
