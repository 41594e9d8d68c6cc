#pragma once

#include <deque>

#include "explore/point/job.hpp"
#include "explore/search/aim.hpp"
#include "explore/search/family.hpp"

namespace gfsim::explore {

struct Trial {
    Job job;
    Record record;
    Wishes wishes;
};

/// A source of jobs that chooses each round from the results of those before: the designs that
/// promise most for the front. Its rounds do not depend on how, or how fast, they are evaluated.
class Search {
public:
    /// `common` has all of a job but its design.
    Search(Question question, Job common, Goals goals);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    /// Empty once the budget is spent, or nothing promises a gain.
    std::vector<Job> next_round();
    /// The records of that round, in its order.
    void learn(std::span<const Record> records);

    const Question& question() const { return question_; }
    /// With the condition that `clock_mhz` implies.
    const Goals& goals() const { return goals_; }
    /// Beside a single objective, the figure that it is traded against.
    const std::optional<Objective>& counterpart() const { return counterpart_; }
    /// The least that a constraint asks for, unless the question fixes the instances.
    std::optional<double> needed_throughput_mops() const;
    const std::vector<Trial>& trials() const { return trials_; }
    bool has_designs() const;
    /// For a search that has none.
    std::string why_nothing() const;
    /// Of the logarithm of an objective: what the best design that was not tried is expected to
    /// gain.
    double promise_left();

private:
    struct Place {
        Family* family;
        std::size_t member;
    };

    std::size_t figure_of(const std::string& name);
    void set_aims();
    double promise(const Place& place, std::span<const Aim> aims);
    std::vector<double> figures_of(const Record& record) const;

    Question question_;
    Job common_;
    Goals goals_;
    std::optional<Objective> counterpart_;
    std::vector<std::string> figures_;
    /// The goals' own; and then, for less, the trade against the counterpart.
    std::vector<Aim> aims_;
    /// The same, with only the designs of one family.
    std::map<const Family*, std::vector<Aim>> family_aims_;
    std::deque<Family> families_;
    std::vector<std::pair<Place, Job>> awaited_;
    std::vector<Trial> trials_;
};

/// The record as if the design reached its `clock_mhz`, so that it can be held against the others.
Record regardless_of_clock(Record record);

}  // namespace gfsim::explore
