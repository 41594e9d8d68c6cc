#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace gfsim::test {

/// A path inside the source tree.
std::filesystem::path source_path(const std::string& relative);

/// The contents of a JSON file in tests/data.
nlohmann::json load_data(const std::string& file_name);

/// An empty folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace gfsim::test
