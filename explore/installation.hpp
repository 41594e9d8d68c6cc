#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the running program knows of itself.

namespace gfsim::explore {

std::filesystem::path program_path();

/// "0.1.0+5d41402abc4b": the release, and the identity of this executable. It changes whenever
/// results could, also in a program that links architectures of its own.
const std::string& program_version();

/// The shipped configs/: the folder that GFSIM_CONFIGS names, or else the one that belongs to the
/// executable, in a build tree, an installed prefix or the Python package.
std::filesystem::path shipped_configs();

/// The sorted names, without ".json", in a folder of shipped_configs() such as "technology".
std::vector<std::string> shipped_names(std::string_view folder);

/// The file of one of those names, whatever its case.
std::optional<std::filesystem::path> find_shipped(std::string_view folder, std::string_view name);

}  // namespace gfsim::explore
