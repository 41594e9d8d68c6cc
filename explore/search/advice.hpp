// How far an answer can be trusted, and what else to try.
#pragma once

#include "explore/search/answer.hpp"

namespace gfsim::explore {

/// Gives the command for a record.
using CommandOf = std::function<std::string(const Record&)>;

/// On thin margins, the edges of ranges, a budget that ran out, and how far the nearest misses.
std::vector<std::string> cautions(Search& search, const Answer& answer,
                                  const CommandOf& command_of);

/// Several instances of a design, if those should reach a required throughput better than the
/// answer.
std::optional<Job> better_by_instances(const Search& search, const Answer& answer);

/// Of that job's record; empty if it turns out no better.
std::optional<std::string> instances_note(const Search& search, const Answer& answer,
                                          const Record& record, const CommandOf& command_of);

}  // namespace gfsim::explore
