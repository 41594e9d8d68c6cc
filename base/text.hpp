#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim {

/// A user's text for a one-line message: in quotes, shortened, with control characters escaped.
std::string quote(std::string_view text);

/// Without the white space at both ends.
std::string_view trim(std::string_view text);

/// Letters, digits and _, and no digit first.
bool is_identifier(std::string_view name);

/// A whole decimal number; "163.0" counts. Empty if the text is anything else or overflows.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A finite decimal number, such as "2.5" or "5e4". Empty if the text is anything else.
std::optional<double> parse_number(std::string_view text);

/// "unknown KIND 'NAME'; did you mean ...? Known: ...", for a name that is not among `known`.
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known);

}  // namespace gfsim
