#include "explore/search/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explore/goals/goals_text.hpp"
#include "explore/point/scaling.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// Whether it still meets the constraint at every end of the estimates' errors.
bool is_safe(const Trial& trial, const Goals& goals, const Constraint& constraint) {
    const Technology& technology = *trial.job.technology;
    for (const double area_error : {-technology.worst_area_error, technology.worst_area_error}) {
        for (const double path_error :
             {-technology.worst_path_error, technology.worst_path_error}) {
            const Record record =
                rescaled(trial.record, 1 / (1 + area_error), 1 / (1 + path_error));
            if (constraint.miss(goals.value(record, constraint.field).value_or(NAN)) != 0)
                return false;
        }
    }
    return true;
}

void add_thin_margins(const Search& search, const Trial& best, const CommandOf& command_of,
                      std::vector<std::string>& notes) {
    const Goals& goals = search.goals();
    const Technology& technology = *best.job.technology;
    if (best.record.number("synth_area_um2") || best.record.number("synth_luts")) return;
    const auto all_safe = [&](const Trial& trial) {
        return std::ranges::all_of(goals.constraints, [&](const Constraint& constraint) {
            return is_safe(trial, goals, constraint);
        });
    };
    if (all_safe(best)) return;
    for (const Constraint& constraint : goals.constraints) {
        if (is_safe(best, goals, constraint)) continue;
        notes.push_back(fmt::format(
            "The margin on {} is thinner than the estimate's error: it has {}, and in {} an area "
            "can be {:.0f}% off and a delay {:.0f}%. {}",
            condition_text(constraint),
            readable(goals.value(best.record, constraint.field).value_or(0)), technology.name,
            100 * technology.worst_area_error, 100 * technology.worst_path_error,
            technology.needs_library() ? "--liberty checks it by synthesis."
                                       : "'gfsim synth' checks it."));
    }
    std::vector<Trial> safe;
    std::ranges::copy_if(search.trials(), std::back_inserter(safe), all_safe);
    if (const std::vector<Trial> front = front_of(safe, goals, goals.objectives); !front.empty()) {
        const std::string& objective = goals.objectives.front().name;
        notes.push_back(
            fmt::format("The best with a safe margin has {} {}: {}", objective,
                        readable(goals.value(front.front().record, objective).value_or(0)),
                        command_of(front.front().record)));
    }
}

/// A parameter is at an edge if a constraint forbids the next value that is worth trying.
void add_edges(const Search& search, const Trial& best, std::vector<std::string>& notes) {
    const arch::Architecture& architecture = *best.job.design.architecture;
    const Space space(architecture, search.question().settings_for(architecture), {});
    for (const Choice& choice : space.nearest(best.wishes).choices) {
        const auto constraint =
            std::ranges::find(search.goals().constraints, choice.key, &Constraint::field);
        const std::optional<double> own = best.record.number(choice.key);
        if (constraint == search.goals().constraints.end() || !own ||
            constraint->min == constraint->max)
            continue;
        double below = -HUGE_VAL;
        double above = HUGE_VAL;
        for (const std::optional<arch::Value>& value : choice.values) {
            const double number = value ? arch::to_number(*value).value_or(*own) : *own;
            if (number < *own) below = std::max(below, number);
            if (number > *own) above = std::min(above, number);
        }
        if ((std::isfinite(below) && constraint->miss(below) > 0) ||
            (std::isfinite(above) && constraint->miss(above) > 0)) {
            notes.push_back(
                fmt::format("Its {}={} is at the edge of the range {}, so a wider one may hold a "
                            "better design.",
                            choice.key, *own, condition_text(*constraint)));
        }
    }
}

void add_misses(const Goals& goals, const Record& nearest, std::vector<std::string>& notes) {
    if (!goals.admit_timing(nearest)) {
        const std::string verdict = nearest.text("constant_time");
        notes.push_back(fmt::format("Its constant_time is {}; --where constant_time=any admits it.",
                                    verdict.empty() ? "unknown" : verdict));
    }
    const Record figures = regardless_of_clock(as_synthesized(nearest));
    for (const Constraint& constraint : goals.constraints) {
        const double value = goals.value(figures, constraint.field).value_or(0);
        if (constraint.miss(value) == 0) continue;
        notes.push_back(fmt::format("It misses {} by {}%, with {}.", condition_text(constraint),
                                    readable(100 * constraint.miss(value)), readable(value)));
    }
}

bool beats(const Record& record, const Answer& answer, const Goals& goals) {
    const std::vector<double> costs = goals.costs(record);
    return goals.admit(record) && !costs.empty() &&
           (answer.front.empty() ||
            costs.front() < goals.costs(answer.front.front().record).front());
}

}  // namespace

std::vector<std::string> cautions(Search& search, const Answer& answer,
                                  const CommandOf& command_of) {
    std::vector<std::string> notes;
    if (answer.nearest) add_misses(search.goals(), answer.nearest->record, notes);
    const auto is_infeasible = [](const Trial& trial) {
        return trial.record.status() == Status::infeasible;
    };
    if (!answer.nearest && !search.trials().empty() &&
        std::ranges::all_of(search.trials(), is_infeasible))
        notes.push_back("None can be built: " + search.trials().front().record.text("reason") +
                        ".");
    if (!answer.front.empty()) {
        add_thin_margins(search, answer.front.front(), command_of, notes);
        add_edges(search, answer.front.front(), notes);
    }
    constexpr double worth_a_word = 0.01;
    if (search.promise_left() > worth_a_word) {
        notes.push_back(
            fmt::format("The search is at the edge of its budget, with designs left that may be "
                        "better; give more --points than {}.",
                        search.question().points));
    }
    return notes;
}

std::optional<Job> better_by_instances(const Search& search, const Answer& answer) {
    const Goals& goals = search.goals();
    const std::optional<double> needed = search.needed_throughput_mops();
    if (!needed) return std::nullopt;
    const int max_instances =
        std::ranges::find(arch::platform_parameters(), "instances", &arch::Parameter::name)
            ->greatest;
    std::vector<Trial> copies;
    for (Trial trial : search.trials()) {
        const double count =
            std::ceil(*needed / trial.record.number("throughput_mops").value_or(HUGE_VAL));
        if (count < 2 || count > max_instances) continue;
        replicate(trial.record, static_cast<int>(count));
        trial.job.design.platform.set("instances", static_cast<int>(count));
        copies.push_back(std::move(trial));
    }
    const std::vector<Trial> front = front_of(copies, goals, goals.objectives);
    if (front.empty() || !beats(front.front().record, answer, goals)) return std::nullopt;
    return front.front().job;
}

std::optional<std::string> instances_note(const Search& search, const Answer& answer,
                                          const Record& record, const CommandOf& command_of) {
    const Goals& goals = search.goals();
    if (!beats(record, answer, goals)) return std::nullopt;
    const std::string& objective = goals.objectives.front().name;
    return fmt::format("{} instances of a smaller design {}, with {} {} and {} Mop/s: {}",
                       record.text("instances"),
                       answer.front.empty() ? "meet the conditions" : "do better", objective,
                       readable(goals.value(record, objective).value_or(0)),
                       readable(record.number("throughput_mops").value_or(0)), command_of(record));
}

}  // namespace gfsim::explore
