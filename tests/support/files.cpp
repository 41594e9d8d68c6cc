#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace gfsim::test {

std::filesystem::path source_path(const std::string& relative) {
    return std::filesystem::path(GFSIM_SOURCE_DIR) / relative;
}

nlohmann::json load_data(const std::string& file_name) {
    return nlohmann::json::parse(std::ifstream(source_path("tests/data/" + file_name)));
}

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "gfsim-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace gfsim::test
