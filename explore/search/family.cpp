#include "explore/search/family.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "base/errors.hpp"

namespace gfsim::explore {

Family::Family(const Question& question, const arch::Architecture& architecture,
               const std::vector<Constraint>& constraints, std::size_t figures)
    : question_(question),
      on_parameters_(constraints),
      space_(architecture, question.settings_for(architecture), constraints),
      surrogate_(figures) {
    constexpr std::size_t max_met = 3000;
    std::deque<Candidate> outward;
    if (std::optional<Candidate> usual = meet({})) outward.push_back(std::move(*usual));
    if (!outward.empty()) {
        const arch::Design& usual = outward.front().design;
        const bool is_other = usual.feasible() && usual.operation() != question.operation;
        objection_ = is_other
                         ? fmt::format("{} then computes {}", architecture.name, usual.operation())
                         : usual.infeasible_reason;
    }
    for (; members_.empty() && !outward.empty() && met_.size() < max_met; outward.pop_front())
        std::ranges::move(meet_neighbours(outward.front()), std::back_inserter(outward));
}

std::optional<Candidate> Family::meet(const Wishes& wishes) {
    if (!met_.insert(wishes).second) return std::nullopt;
    Candidate candidate;
    try {
        candidate = space_.nearest(wishes);
    } catch (const BadInput&) {
        return std::nullopt;  // An architecture may refuse some of the values in its range.
    }
    Wishes own = candidate.wishes();
    if (own != wishes && !met_.insert(own).second) return std::nullopt;

    const auto is_met = [&](const Constraint& constraint) {
        Record record;
        record.params = candidate.design.all_params();
        return constraint.miss(number_of(record, constraint.field).value_or(NAN)) == 0;
    };
    if (question_.covers(candidate.design) && std::ranges::all_of(on_parameters_, is_met)) {
        surrogate_.add(candidate.choices);
        members_.push_back({std::move(own), steps_});
    }
    return candidate;
}

std::vector<Candidate> Family::meet_neighbours(const Candidate& candidate) {
    std::vector<Candidate> found;
    for (const Choice& choice : candidate.choices) {
        Wishes wishes = candidate.wishes();
        for (std::size_t i = 0; i < choice.values.size(); ++i) {
            wishes[choice.key] = choice.place(i);
            if (std::optional<Candidate> other = meet(wishes)) found.push_back(std::move(*other));
        }
    }
    return found;
}

void Family::add_neighbours_of_leader(std::size_t member) {
    if (std::exchange(members_[member].has_neighbours, true)) return;
    steps_ = 1;
    meet_neighbours(candidate(member));
}

void Family::add_neighbours_of_hope(std::size_t member) {
    constexpr std::size_t few_choices = 5;
    constexpr int max_steps = 2;
    const Member& own = members_[member];
    if (own.has_neighbours || (own.wishes.size() > few_choices && own.steps >= max_steps)) return;
    members_[member].has_neighbours = true;
    steps_ = members_[member].steps + 1;
    meet_neighbours(candidate(member));
}

void Family::await(std::size_t member) {
    members_[member].is_tried = true;
    if (surrogate_.knows_anything()) surrogate_.await(member);
}

void Family::learn(std::size_t member, const std::vector<double>& figures) {
    for (const auto& choice : members_[member].wishes) {
        int& failures = failures_[choice];
        failures = figures.empty() && failures >= 0 ? failures + 1 : -1;
    }
    if (!surrogate_.knows_anything()) {
        if (figures.empty()) {
            ++failed_;
            return;
        }
        surrogate_.await(member);
    }
    surrogate_.learn(figures);
}

std::vector<Belief> Family::beliefs(std::size_t member) {
    return surrogate_.knows_anything() ? surrogate_.beliefs(member) : std::vector<Belief>{};
}

double Family::chance_to_work(std::size_t member) const {
    constexpr double after_a_failure = 0.1;
    int failures = surrogate_.knows_anything() ? 0 : failed_;
    for (const auto& choice : members_[member].wishes) {
        if (const auto found = failures_.find(choice); found != failures_.end())
            failures = std::max(failures, found->second);
    }
    return std::pow(after_a_failure, failures);
}

}  // namespace gfsim::explore
