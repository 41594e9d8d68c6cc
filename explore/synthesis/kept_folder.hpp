#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "explore/synthesis/tool.hpp"

namespace gfsim::explore {

/// Where a user gets copies of a workspace's files. Each starts with a sealed comment, so a later
/// run replaces it only if nobody has edited it.
class KeptFolder {
public:
    /// Throws BadInput if one of the files could not be written. An empty path keeps nothing.
    KeptFolder(std::filesystem::path path, std::span<const std::string_view> files);

    /// Also removes an earlier run's copy of a file that the workspace lacks.
    void copy_from(const Workspace& workspace) const;

private:
    std::filesystem::path path_;
    std::span<const std::string_view> files_;
};

}  // namespace gfsim::explore
