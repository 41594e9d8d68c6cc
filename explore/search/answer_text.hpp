#pragma once

#include "explore/io/json_output.hpp"
#include "explore/search/advice.hpp"

namespace gfsim::explore {

std::string answer_text(const Search& search, const Answer& answer, std::size_t points,
                        const CommandOf& command_of);
/// `arguments_of` gives the words after "gfsim run".
Json answer_json(const Search& search, const Answer& answer, std::size_t points,
                 const CommandOf& arguments_of);

}  // namespace gfsim::explore
