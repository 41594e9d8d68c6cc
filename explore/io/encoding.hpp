#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gfsim::explore {

/// The text of a file that begins with an ASCII character, as UTF-8 without a byte-order mark.
/// The file may be UTF-8, UTF-16, UTF-32 or Windows-1252; nothing if it is none of them.
std::optional<std::string> to_utf8(std::string_view bytes);

}  // namespace gfsim::explore
