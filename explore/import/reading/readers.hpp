#pragma once

#include <string>
#include <vector>

#include "explore/import/reading/staged_sources.hpp"

namespace gfsim::explore {

/// One way to get staged sources into a Yosys.
class Reader {
public:
    /// `name` is one of reader_names().
    Reader(std::string name, const StagedSources& staged);

    /// The commands that read the sources, with `top` under these parameters at the top, if given.
    std::string commands(const std::string& top, const ModuleParameters& parameters) const;
    /// Throws BadInput with the first error, or std::runtime_error if the tool cannot be run.
    void run(const std::string& script) const;
    /// A file of the workspace, for a script.
    std::string path(const std::string& file) const { return mount_ + file; }
    /// The files besides the sources that the last script read, as far as the tools tell.
    std::vector<std::string> dependencies() const;
    bool is_installed() const { return !tool_.program.empty(); }

private:
    std::string verilog_commands(bool defers) const;
    std::string slang_command(const std::string& top, const ModuleParameters& parameters) const;
    void run(const Tool& tool, const std::vector<std::string>& arguments) const;

    std::string name_;
    const StagedSources& staged_;
    Tool tool_ = yosys;
    std::string mount_;
};

}  // namespace gfsim::explore
