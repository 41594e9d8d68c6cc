// What a finished search has to say.
#pragma once

#include "explore/search/search.hpp"

namespace gfsim::explore {

struct Answer {
    /// In the order of the first objective. Of designs with equal figures it has the first.
    std::vector<Trial> front;
    /// With a single objective: the front of that and the search's counterpart.
    std::vector<Trial> trade_offs;
    /// If none meets the conditions, the one that misses them by least.
    std::optional<Trial> nearest;
    /// What a user should know before relying on it, a sentence or two each.
    std::vector<std::string> notes;
};

/// The record with the area and the critical path of its synthesis, if it has had one.
Record as_synthesized(const Record& record);

/// The trials that meet the constraints, and that no other beats in these objectives.
std::vector<Trial> front_of(std::span<const Trial> trials, Goals goals,
                            const std::vector<Objective>& objectives);

/// The greatest share of its bound by which it misses a constraint; empty if it lacks a figure.
std::optional<double> miss_of(const Record& record, const Goals& goals);

/// With `only_synthesized`, no other design may be on the front.
Answer answer_of(const Search& search, std::vector<Trial> trials, bool only_synthesized);

}  // namespace gfsim::explore
