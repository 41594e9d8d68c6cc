#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/design.hpp"

namespace gfsim::explore {

constexpr int default_search_points = 200;
constexpr int max_search_points = 5000;

/// Which designs a search may try.
struct Question {
    /// From the keys op, arch (names with commas between) and basis, and any parameters.
    /// Throws BadInput for a key that none of its architectures takes, or a value that is wrong.
    Question(arch::Settings keys, int points);

    /// The settings that this architecture takes.
    arch::Settings settings_for(const arch::Architecture& architecture) const;
    /// Whether a design with those settings is one that was asked for.
    bool covers(const arch::Design& design) const;
    /// "op=mul m=233"
    std::string text;

    std::string operation;
    std::vector<const arch::Architecture*> architectures;
    std::optional<arch::Basis> basis;
    arch::Settings settings;
    int degree = 0;
    /// The most that are evaluated.
    int points;

    friend bool operator==(const Question&, const Question&) = default;
};

}  // namespace gfsim::explore
