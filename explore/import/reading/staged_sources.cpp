#include "explore/import/reading/staged_sources.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "explore/io/json_input.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {

StagedSources::StagedSources(const Sources& sources) {
    for (const std::filesystem::path& path : sources.files) {
        std::string bytes = read_file(path, max_source_bytes);
        // Without a byte-order mark, comments may be in any code page.
        if (bytes.starts_with("\xef\xbb\xbf") || bytes.starts_with("\xff\xfe") ||
            bytes.starts_with("\xfe\xff"))
            bytes = to_utf8(bytes, path);
        const std::string extension = boost::to_lower_copy(path.extension().string());
        const bool is_kept = extension == ".blif" || extension == ".sv";
        const std::string name = fmt::format("gfsim_source_{}{}", files_.size(),
                                             is_kept               ? extension
                                             : extension == ".svh" ? ".sv"
                                                                   : ".v");
        const std::string folder = fmt::format("gfsim_folder_{}", files_.size());
        // Yosys looks for the file of a $readmemh beside the place that the source says it has.
        const std::string place = extension == ".blif" ? name : fmt::format("{}/{}", folder, name);
        workspace_.write(name,
                         place == name ? bytes : fmt::format("`line 1 \"{}\" 0\n{}", place, bytes));
        paths_.emplace_back(place, printable(path.string()));
        link(folder, path.parent_path());
        files_.push_back({name, folder, std::move(bytes)});
    }
    for (const std::filesystem::path& folder : sources.include_dirs) {
        if (!is_directory(folder / "."))
            throw BadInput(fmt::format("include_dirs: {} is no folder", quote(folder.string())));
        include_dirs_.push_back(fmt::format("gfsim_folder_{}", paths_.size()));
        link(include_dirs_.back(), folder);
    }
    std::string defines;
    for (const auto& [name, text] : sources.defines) {
        if (!is_identifier(name) || text != printable(text) || text.ends_with('\\'))
            throw BadInput(
                fmt::format("defines: {} must be a name, with a value of one line", quote(name)));
        defines += fmt::format("`define {} {}\n", name, text);
    }
    workspace_.write(defines_file, defines);
}

void StagedSources::link(const std::string& name, const std::filesystem::path& folder) {
    // WebAssembly follows only relative links.
    create_directory_symlink(relative(canonical(folder / "."), workspace_.folder()),
                             workspace_.folder() / name);
    paths_.emplace_back(name + "/", printable((folder / "").string()));
}

std::string StagedSources::in_users_terms(std::string text) const {
    for (const char* mount : {"/host", "host", ""})
        boost::erase_all(text, mount + workspace_.folder().string() + "/");
    for (const auto& [ours, theirs] : paths_) {
        if (text.find(ours) != text.npos) return boost::replace_all_copy(text, ours, theirs);
    }
    return text;
}

std::string StagedSources::place_of_include(const std::string& included) const {
    for (const File& file : files_) {
        std::istringstream lines(file.bytes);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            if (line.find(included, line.find("`include")) != line.npos)
                return fmt::format("{}:{}: ", in_users_terms(file.folder + "/" + file.name),
                                   number);
        }
    }
    return "";
}

}  // namespace gfsim::explore
