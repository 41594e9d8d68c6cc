#pragma once

#include <span>
#include <string>

#include "explore/sweep/survey.hpp"

namespace gfsim::explore {

/// For people: each group's front and recommended designs, and the points that are not ok.
std::string summary_text(Store& store, std::span<const Digest> rows, const Manifest& manifest,
                         const Survey& survey);

}  // namespace gfsim::explore
