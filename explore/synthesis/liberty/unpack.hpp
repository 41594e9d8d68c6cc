#pragma once

#include <filesystem>
#include <string>

namespace gfsim::explore::liberty {

/// The bytes of a file, plain or gzipped. Throws BadInput if they cannot be read or are too many.
std::string unpack(const std::filesystem::path& path);

}  // namespace gfsim::explore::liberty
