// The designs of one architecture that are worth trying, as its parameters declare them.
#pragma once

#include "arch/design.hpp"
#include "explore/goals/goals.hpp"

namespace gfsim::explore {

/// One parameter that was left open, and what it got.
struct Choice {
    std::string key;
    arch::Parameter::Kind kind;
    /// Integers ascend. An empty one, which comes last, leaves out an optional parameter.
    std::vector<std::optional<arch::Value>> values;
    std::size_t index = 0;

    /// The logarithm of an integer; for other kinds, a number that stands for the value.
    double place(std::size_t of_index) const;
};

/// By key, the places that choices should be nearest to.
using Wishes = std::map<std::string, double>;

struct Candidate {
    arch::Design design;
    /// What can be chosen depends on what was chosen before.
    std::vector<Choice> choices;

    /// Those that give it again.
    Wishes wishes() const;
};

class Space {
public:
    /// The bounds of constraints on parameters are tried too.
    Space(const arch::Architecture& architecture, arch::Settings fixed,
          std::vector<Constraint> constraints)
        : architecture_(architecture),
          fixed_(std::move(fixed)),
          constraints_(std::move(constraints)) {}

    /// A parameter without a wish, or with one that it cannot follow, has its default.
    /// Throws BadInput if a value can never be valid.
    Candidate nearest(const Wishes& wishes) const;

private:
    Choice choose(const std::string& key, const arch::Parameter& parameter,
                  const arch::Params& params, const Wishes& wishes) const;

    const arch::Architecture& architecture_;
    arch::Settings fixed_;
    std::vector<Constraint> constraints_;
};

}  // namespace gfsim::explore
