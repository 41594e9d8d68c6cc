// What a search expects of designs that it has not tried. None of this is ever printed.
#pragma once

#include <map>
#include <vector>

#include "explore/search/space.hpp"

namespace gfsim::explore {

/// Of the logarithm of one figure.
struct Belief {
    double mean;
    double deviation;
};

/// A Gaussian process over the designs of one architecture, for the logarithms of several figures.
/// It takes each parameter to have an effect of its own, which the others modify a little.
class Surrogate {
public:
    explicit Surrogate(std::size_t figures) : surprises_(figures), squared_surprises_(figures) {}

    /// Returns its number, which counts from 0.
    std::size_t add(const std::vector<Choice>& choices);
    /// The design will be tried, so it and those like it are no longer uncertain.
    void await(std::size_t design);
    /// Of the oldest that is awaited. Without figures, it is taken to be as was expected.
    void learn(const std::vector<double>& figures);

    bool knows_anything() const { return learned_ > 0; }
    std::vector<Belief> beliefs(std::size_t design);

private:
    struct Dimension {
        arch::Parameter::Kind kind;
        /// The first place that was seen.
        double origin;
    };
    struct Design {
        /// By dimension; NaN, or past the end, where it lacks the parameter.
        std::vector<double> places;
        /// Its row of the Cholesky factor, for as many of the tried as it has been brought up to.
        std::vector<double> factors;
        double variance;
    };

    double covariance(const Design& a, const Design& b) const;
    Design& up_to_date(std::size_t design);

    std::map<std::string, std::size_t> dimension_of_;
    std::vector<Dimension> dimensions_;
    std::vector<Design> designs_;
    /// Each as it was when it was awaited, with its own deviation as its last factor.
    std::vector<Design> tried_;
    /// By figure and tried design: its error, in the deviations that it had.
    std::vector<std::vector<double>> surprises_;
    std::vector<double> squared_surprises_;
    int learned_ = 0;
};

}  // namespace gfsim::explore
