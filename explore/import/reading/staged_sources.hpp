#pragma once

#include <string>
#include <vector>

#include "explore/import/sources.hpp"
#include "explore/synthesis/tool.hpp"

namespace gfsim::explore {

/// The sources in a workspace under names of ours, so that no path of the user's enters a script.
class StagedSources {
public:
    struct File {
        /// In the workspace: the copy, and a link to the folder of the original.
        std::string name;
        std::string folder;
        std::string bytes;
    };

    /// Holds the defines as Verilog.
    static constexpr const char* defines_file = "gfsim_defines.vh";

    explicit StagedSources(const Sources& sources);

    const Workspace& workspace() const { return workspace_; }
    const std::vector<File>& files() const { return files_; }
    const std::vector<std::string>& include_dirs() const { return include_dirs_; }

    /// A tool's text, with the user's paths for ours.
    std::string in_users_terms(std::string text) const;
    /// "mult.v:3: " for the first line that includes the file, or else nothing.
    std::string place_of_include(const std::string& included) const;

private:
    void link(const std::string& name, const std::filesystem::path& folder);

    Workspace workspace_;
    std::vector<File> files_;
    std::vector<std::string> include_dirs_;
    /// Ours, and the user's.
    std::vector<std::pair<std::string, std::string>> paths_;
};

}  // namespace gfsim::explore
