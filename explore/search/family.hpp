#pragma once

#include <set>

#include "explore/search/question.hpp"
#include "explore/search/surrogate.hpp"

namespace gfsim::explore {

/// The designs of one architecture that a search has come across, and what it expects of them.
class Family {
public:
    struct Member {
        Wishes wishes;
        /// Choices in which it differs from the leading design that it was reached from.
        int steps = 0;
        bool has_neighbours = false;
        bool is_tried = false;
    };

    /// Begins with the design nearest to the defaults that the question and the constraints on
    /// parameters allow, if there is one.
    Family(const Question& question, const arch::Architecture& architecture,
           const std::vector<Constraint>& constraints, std::size_t figures);

    const std::vector<Member>& members() const { return members_; }
    Candidate candidate(std::size_t member) const {
        return space_.nearest(members_[member].wishes);
    }
    /// Why its default design does not exist, if it does not.
    const std::string& objection() const { return objection_; }

    /// Both add the designs that differ from it in one choice: of one that leads its family, and of
    /// one that is only promising. Among many choices that stops two steps from a leader, since
    /// it would end in the corners, where little is known and designs are poor and slow to
    /// simulate.
    void add_neighbours_of_leader(std::size_t member);
    void add_neighbours_of_hope(std::size_t member);
    void await(std::size_t member);
    /// In the same order. There are no figures of a design that failed.
    void learn(std::size_t member, const std::vector<double>& figures);

    /// Empty until some design has had figures.
    std::vector<Belief> beliefs(std::size_t member);
    /// Low if one of its choices has so far always failed.
    double chance_to_work(std::size_t member) const;

private:
    /// Gives the design if it is new, whether or not it may be a member.
    std::optional<Candidate> meet(const Wishes& wishes);
    std::vector<Candidate> meet_neighbours(const Candidate& candidate);

    const Question& question_;
    std::vector<Constraint> on_parameters_;
    Space space_;
    Surrogate surrogate_;
    std::vector<Member> members_;
    std::set<Wishes> met_;
    std::string objection_;
    /// By choice: its failures, or a negative number once it has worked.
    std::map<std::pair<std::string, double>, int> failures_;
    int failed_ = 0;
    /// For the members that are being added.
    int steps_ = 0;
};

}  // namespace gfsim::explore
