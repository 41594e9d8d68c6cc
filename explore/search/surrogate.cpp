#include "explore/search/surrogate.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace gfsim::explore {
namespace {

// Deviations of the logarithm of a figure, before anything is known.

constexpr double of_level = 100;
/// For each e-fold of an integer; and what bends that line, over about so many e-folds.
constexpr double of_slope = 0.5;
constexpr double of_bend = 0.2;
constexpr double bend_length = 1;
constexpr double of_choice = 0.08;
constexpr double of_unit = 0.5;
/// Of all parameters together, and of what no neighbour tells.
constexpr double of_interplay = 0.15;
constexpr double of_chance = 0.02;

/// How much of the interplay is left if two designs differ in a choice, or much in anything else.
constexpr double across_choices = 0.85;
constexpr double across_all = 0.3;

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

double square(double x) {
    return x * x;
}

}  // namespace

std::size_t Surrogate::add(const std::vector<Choice>& choices) {
    Design& design = designs_.emplace_back();
    for (const Choice& choice : choices) {
        const double place = choice.place(choice.index);
        const auto [entry, is_new] = dimension_of_.try_emplace(choice.key, dimensions_.size());
        if (is_new) dimensions_.push_back({choice.kind, place});
        design.places.resize(dimensions_.size(), absent);
        design.places[entry->second] = place;
    }
    design.variance = covariance(design, design) + square(of_chance);
    return designs_.size() - 1;
}

double Surrogate::covariance(const Design& a, const Design& b) const {
    using enum arch::Parameter::Kind;
    double of_integers = 0;
    double of_names = 0;
    double likeness = 1;
    bool have_same_units = true;
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
        const double x = i < a.places.size() ? a.places[i] : absent;
        const double y = i < b.places.size() ? b.places[i] : absent;
        if (std::isnan(x) && std::isnan(y)) continue;
        const auto& [kind, origin] = dimensions_[i];
        if (kind != integer) {
            if (x == y) of_names += square(kind == unit ? of_unit : of_choice);
            if (x != y) likeness *= kind == unit ? across_all : across_choices;
            have_same_units = have_same_units && (kind != unit || x == y);
        } else if (std::isnan(x - y)) {
            likeness *= across_all;
        } else {
            const double nearness = x == y ? 1 : std::exp(-square((x - y) / bend_length) / 2);
            of_integers +=
                square(of_slope) * (x - origin) * (y - origin) + square(of_bend) * nearness;
            likeness *= across_all + (1 - across_all) * nearness;
        }
    }
    return square(of_level) + of_names + of_integers * (have_same_units ? 1 : 0.5) +
           square(of_interplay) * likeness;
}

Surrogate::Design& Surrogate::up_to_date(std::size_t design) {
    Design& own = designs_[design];
    while (own.factors.size() < tried_.size()) {
        const Design& other = tried_[own.factors.size()];
        const double explained =
            std::inner_product(own.factors.begin(), own.factors.end(), other.factors.begin(), 0.0);
        own.factors.push_back((covariance(own, other) - explained) / other.factors.back());
        own.variance -= square(own.factors.back());
    }
    return own;
}

void Surrogate::await(std::size_t design) {
    Design own = up_to_date(design);
    own.factors.push_back(std::sqrt(own.variance));
    tried_.push_back(std::move(own));
}

void Surrogate::learn(const std::vector<double>& figures) {
    const std::vector<double>& factors = tried_[surprises_.front().size()].factors;

    for (std::size_t i = 0; i < surprises_.size(); ++i) {
        const double expected =
            std::inner_product(surprises_[i].begin(), surprises_[i].end(), factors.begin(), 0.0);
        surprises_[i].push_back(figures.empty() ? 0 : (figures[i] - expected) / factors.back());
        if (learned_ > 0) squared_surprises_[i] += square(surprises_[i].back());
    }
    if (!figures.empty()) ++learned_;
}

std::vector<Belief> Surrogate::beliefs(std::size_t design) {
    // The deviations above count for so many designs, against the surprises that were seen.
    constexpr double prior_weight = 4;
    const Design& own = up_to_date(design);
    std::vector<Belief> all;
    all.reserve(surprises_.size());
    for (std::size_t i = 0; i < surprises_.size(); ++i) {
        const double scale = (prior_weight + squared_surprises_[i]) / (prior_weight + learned_ - 1);
        all.push_back({std::inner_product(surprises_[i].begin(), surprises_[i].end(),
                                          own.factors.begin(), 0.0),
                       std::sqrt(scale * own.variance)});
    }
    return all;
}

}  // namespace gfsim::explore
