#pragma once

#include <string_view>

namespace gfsim {

/// Whether two names differ only in case, and in the spaces, dashes and underscores between their
/// parts: "K-163" and "k163". A text that begins with no letter, such as "-1", keeps those.
bool same_name(std::string_view left, std::string_view right);

}  // namespace gfsim
