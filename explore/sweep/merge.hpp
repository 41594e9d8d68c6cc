#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gfsim::explore {

/// Gives `out` what the whole sweep would have. Throws BadInput, having written nothing, unless the
/// folders are the finished shards of one config, each once. Returns the exit status.
int merge_shards(const std::vector<std::string>& folders, const std::filesystem::path& out,
                 bool with_report);

}  // namespace gfsim::explore
