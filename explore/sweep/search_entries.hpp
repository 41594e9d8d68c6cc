#pragma once

#include "explore/io/json_input.hpp"
#include "explore/search/question.hpp"

namespace gfsim::explore {

/// A config's `search`: a question for each different combination of an entry's values.
/// Throws BadInput with the place of the first fault.
std::vector<Question> read_questions(const JsonNode& search);

}  // namespace gfsim::explore
