#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "explore/exit_status.hpp"
#include "explore/sweep/manifest.hpp"

namespace gfsim::explore {

/// What is printed: a summary and the files' names; or only those, on standard error.
enum class Voice { summary, aside };

/// The end of a sweep or a merge, once the store has a record for every row: finds the fronts,
/// writes the CSV files, prints the summary and has the report written. Returns the exit status.
int publish(Store& store, std::span<const Digest> rows, const Manifest& manifest, bool with_report,
            Voice voice = Voice::summary);

/// Has Python write report.html, and what `options` ask for beside it. Returns the exit status.
int render_report(const std::filesystem::path& folder,
                  const std::vector<std::string>& options = {});

}  // namespace gfsim::explore
