#pragma once

#include <string>
#include <string_view>

namespace gfsim::explore {

bool is_gzip(std::string_view bytes);

/// Throws BadInput if the data is damaged or cut short, or unpacks to more than `max_bytes`.
std::string gunzip(std::string_view bytes, std::size_t max_bytes);

}  // namespace gfsim::explore
