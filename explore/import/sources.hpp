#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/digest.hpp"
#include "explore/import/module.hpp"

namespace gfsim::explore {

constexpr std::size_t max_source_bytes = 500'000'000;

/// A user's files, and how to read them. The paths lead from the current folder.
struct Sources {
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> include_dirs;
    std::map<std::string, std::string> defines;
    /// Empty for the one module that no other instantiates.
    std::string top;
    /// One of reader_names(), or empty for the first that can read them.
    std::string reader;
};

/// Of the top module: a whole number, a literal such as 8'h1b, or a string that is an identifier.
using ModuleParameters = std::map<std::string, std::string>;

struct Elaboration {
    Module module;
    /// Of every file that was read.
    Digest digest;
    /// Empty if it is the first that is tried.
    std::string reader;
    ModuleParameters overridden;
};

std::vector<std::string> reader_names();

/// Throws BadInput, with the user's own file and line where there is one.
Elaboration elaborate(const Sources& sources, const ModuleParameters& parameters);

/// The same, but a parameter keeps the source's own default if that has its value. Yosys may read
/// the two differently, and the user's flow has the source's.
Elaboration elaborate_sparingly(const Sources& sources, const ModuleParameters& parameters);

}  // namespace gfsim::explore
