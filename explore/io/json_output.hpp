#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace gfsim::explore {

/// The JSON that gfsim writes keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// On one line, without its end. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& value);

/// Indented, with a last line end.
std::string json_document(const Json& value);

/// Prints json_document() on standard output.
void print_json(const Json& value);

/// A whole number is written without a decimal point.
Json json_number(double value);

}  // namespace gfsim::explore
