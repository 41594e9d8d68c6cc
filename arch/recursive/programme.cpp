#include "arch/recursive/programme.hpp"

#include <algorithm>
#include <cmath>

#include "circuit/passes/sums.hpp"

namespace gfsim::arch::recursive {
namespace {

/// A dearer plan must be this much shallower.
constexpr double least_gain_levels = 0.1;

void foresee(Plan& plan, const Step& step, const circuit::Forecast& forecast) {
    std::vector<double> weights(step.gates.first_gate(), 1);
    for (std::size_t i = 0; i < step.products.size(); ++i) {
        const Step::Product& product = step.products[i];
        const double delay = std::exp2(product.levels_before);
        for (std::size_t j = 0; j < product.coefficients.size(); ++j)
            weights[product.coefficients[j]] = delay * plan.products[i]->weights[j];
    }
    plan.weights = forecast.output_weights(std::move(weights));
    plan.levels = std::log2(std::ranges::max(plan.weights));
}

/// The step alone adds to this.
double levels_of_products(const Plan& plan, const Step& step) {
    double levels = 0;
    for (std::size_t i = 0; i < step.products.size(); ++i)
        levels = std::max(levels, step.products[i].levels_before + plan.products[i]->levels);
    return levels;
}

}  // namespace

const std::vector<PlanPtr>& Programme::front(Size size) {
    if (const auto known = fronts_.find(size); known != fronts_.end()) return known->second;

    const std::vector<Step> steps = steps_for(size);
    constexpr std::size_t no_step = ~std::size_t{0};
    std::vector<std::pair<Plan, std::size_t>> candidates;
    if (!size.is_over_gf4) candidates.emplace_back(*schoolbook(size.coefficients), no_step);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (const double share_after : {0.5, 1.0}) {
            for (Plan& plan : plans_for(size, steps[i], share_after))
                candidates.emplace_back(std::move(plan), i);
        }
    }
    std::ranges::stable_sort(candidates, {},
                             [](const auto& candidate) { return candidate.first.cost; });

    std::vector<PlanPtr> best;
    std::map<std::size_t, circuit::Forecast> forecasts;
    for (auto& [plan, step] : candidates) {
        if (!max_levels_ && !best.empty() && plan.cost > best.back()->cost) break;
        const double most_levels = best.empty() ? (max_levels_ ? *max_levels_ : HUGE_VAL)
                                                : best.back()->levels - least_gain_levels;
        if (step != no_step) {
            if (levels_of_products(plan, steps[step]) > most_levels) continue;
            foresee(plan, steps[step],
                    forecasts.try_emplace(step, steps[step].gates).first->second);
        }
        if (plan.levels > most_levels) continue;
        if (!best.empty() && best.back()->cost == plan.cost) best.pop_back();
        best.push_back(std::make_shared<const Plan>(std::move(plan)));
    }
    return fronts_[size] = std::move(best);
}

std::vector<PlanPtr> Programme::alternatives(Size size) {
    std::vector<PlanPtr> plans;
    for (const Step& step : steps_for(size)) {
        const std::vector<Plan> of_step = plans_for(size, step, 1);
        if (!of_step.empty()) plans.push_back(std::make_shared<const Plan>(of_step.front()));
    }
    return plans;
}

PlanPtr Programme::schoolbook(int size) const {
    Plan plan{.size = {size},
              .cost = size * size + prices_.product_xor * (size - 1) * (size - 1),
              .levels = 1 + std::log2(size)};
    for (int i = 1; i < 2 * size; ++i) plan.weights.push_back(2 * std::min(i, 2 * size - i));
    return std::make_shared<const Plan>(std::move(plan));
}

std::vector<Plan> Programme::plans_for(Size size, const Step& step, double share_after) {
    std::vector<std::span<const PlanPtr>> choices;
    choices.reserve(step.products.size());
    for (const Step::Product& product : step.products) choices.emplace_back(front(product.size));
    const auto depth = [&](std::size_t i) {
        return step.products[i].levels_before + choices[i].front()->levels +
               step.products[i].levels_after * share_after;
    };
    std::vector<Plan> plans;
    while (std::ranges::none_of(choices, &std::span<const PlanPtr>::empty)) {
        Plan& plan = plans.emplace_back(Plan{size, step.rule, step.h});
        plan.cost = step.and_gates + prices_.operand_xor * step.operand_xors +
                    prices_.product_xor * step.product_xors;
        double deepest = 0;
        for (std::size_t i = 0; i < choices.size(); ++i) {
            plan.cost += plan.products.emplace_back(choices[i].front())->cost;
            deepest = std::max(deepest, depth(i));
        }
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (depth(i) == deepest) choices[i] = choices[i].subspan(1);
        }
    }
    return plans;
}

}  // namespace gfsim::arch::recursive
