#include "explore/search/answer.hpp"

#include <algorithm>
#include <tuple>

#include "explore/goals/pareto.hpp"
#include "explore/point/scaling.hpp"

namespace gfsim::explore {
namespace {

/// Synthesis over estimate, of the first of the fields that the record has.
std::optional<double> synthesis_factor(const Record& record,
                                       std::initializer_list<std::string> fields) {
    for (const std::string& field : fields) {
        const std::optional<double> estimate = record.number(field);
        const std::optional<double> result = record.number("synth_" + field);
        if (estimate && result && *estimate > 0) return *result / *estimate;
    }
    return std::nullopt;
}

}  // namespace

Record as_synthesized(const Record& record) {
    const std::optional<double> area = synthesis_factor(record, {"area_um2", "luts"});
    return area ? rescaled(record, *area,
                           synthesis_factor(record, {"cpd_ns", "lut_levels"}).value_or(1))
                : record;
}

std::vector<Trial> front_of(std::span<const Trial> trials, Goals goals,
                            const std::vector<Objective>& objectives) {
    goals.objectives = objectives;
    std::vector<const Trial*> admitted;
    std::vector<double> costs;
    for (const Trial& trial : trials) {
        const Record record = as_synthesized(trial.record);
        const std::vector<double> own = goals.costs(record);
        if (!goals.admit(record) || own.empty()) continue;
        admitted.push_back(&trial);
        costs.insert(costs.end(), own.begin(), own.end());
    }
    const auto costs_of = [&](std::size_t point) {
        return std::span(costs).subspan(point * objectives.size(), objectives.size());
    };
    std::vector<std::size_t> winners = pareto_front(costs, objectives.size());
    const auto repeats = std::ranges::unique(winners, std::ranges::equal, costs_of);
    winners.erase(repeats.begin(), repeats.end());
    std::vector<Trial> front;
    front.reserve(winners.size());
    for (const std::size_t winner : winners) front.push_back(*admitted[winner]);
    return front;
}

std::optional<double> miss_of(const Record& record, const Goals& goals) {
    const Record figures = regardless_of_clock(as_synthesized(record));
    if (figures.status() != Status::ok) return std::nullopt;
    double miss = 0;
    for (const Constraint& constraint : goals.constraints) {
        const std::optional<double> value = goals.value(figures, constraint.field);
        if (!value) return std::nullopt;
        miss = std::max(miss, constraint.miss(*value));
    }
    return miss;
}

Answer answer_of(const Search& search, std::vector<Trial> trials, bool only_synthesized) {
    const Goals& goals = search.goals();
    const auto lacks_synthesis = [](const Trial& trial) {
        return !synthesis_factor(trial.record, {"area_um2", "luts"});
    };
    if (only_synthesized && !std::ranges::all_of(trials, lacks_synthesis))
        std::erase_if(trials, lacks_synthesis);

    Answer answer{.front = front_of(trials, goals, goals.objectives)};
    if (const std::optional<Objective>& counterpart = search.counterpart()) {
        answer.trade_offs = front_of(trials, goals, {goals.objectives.front(), *counterpart});
        // Of those that tie in the objective, this is the best in the counterpart.
        if (!answer.trade_offs.empty()) answer.front = {answer.trade_offs.front()};
    }
    if (!answer.front.empty()) return answer;
    std::optional<std::tuple<bool, double, std::vector<double>>> least;
    for (const Trial& trial : trials) {
        const std::optional<double> miss = miss_of(trial.record, goals);
        if (!miss) continue;
        std::tuple rank{!goals.admit_timing(trial.record), *miss,
                        goals.costs(regardless_of_clock(trial.record))};
        if (least && *least <= rank) continue;
        least = std::move(rank);
        answer.nearest = trial;
    }
    return answer;
}

}  // namespace gfsim::explore
