#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explore/published/paper.hpp"

namespace gfsim::explore {

enum class Verdict { match, differs, estimate, quoted, unexplained };

std::string_view name_of(Verdict verdict);

/// A figure as a multiple of the first of its series, in the paper and here.
struct Ratios {
    std::string base_id;
    double printed;
    double ours;
};

/// One printed figure beside ours.
struct ComparedCell {
    /// These outlive it.
    const Paper* paper;
    const PublishedCell* cell;
    /// The printed value, or what a printed formula gives for the design.
    Json expected;
    /// Null if nothing was measured.
    Json ours;
    Verdict verdict = Verdict::quoted;
    std::string note;
    std::optional<Ratios> ratios;
};

struct ComparisonOptions {
    bool with_large = false;
    int jobs = 1;
};

/// Measures every design once, and judges every cell. Throws BadInput, naming the cell, if its
/// design does not exist or lacks the metric.
std::vector<ComparedCell> compare(const std::vector<Paper>& papers,
                                  const ComparisonOptions& options);

}  // namespace gfsim::explore
