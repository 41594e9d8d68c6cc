#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Running the synthesis tools.

namespace gfsim::explore {

struct Tool {
    std::string_view name;
    std::string_view program;
    std::string_view debian_package;
    std::string_view version_flag;
};

constexpr Tool yosys{"Yosys", "yosys", "yosys", "-V"};
constexpr Tool icarus_compiler{"Icarus Verilog", "iverilog", "iverilog", "-V"};
constexpr Tool opensta{"OpenSTA", "sta", "opensta", "-version"};

/// A private folder for tools to run in, which is removed with this object. Their scripts name
/// files relative to it.
class Workspace {
public:
    Workspace();
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    const std::filesystem::path& folder() const { return folder_; }
    void write(std::string_view file, std::string_view text) const;
    bool has(std::string_view file) const { return exists(folder_ / file); }
    std::string read(std::string_view file) const;

    /// What the tool printed, which is also in PROGRAM.log. Throws std::runtime_error if it is
    /// missing, fails, prints an error or outlasts the limit. Nothing that it starts outlives it.
    std::string run(const Tool& tool, const std::vector<std::string>& arguments,
                    double limit_seconds,
                    const std::map<std::string, std::string>& environment = {}) const;

private:
    std::filesystem::path folder_;
};

/// The first line that the tool prints of its version. Throws as Workspace::run() does.
std::string version_of(const Tool& tool);

}  // namespace gfsim::explore
