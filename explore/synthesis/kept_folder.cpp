#include "explore/synthesis/kept_folder.hpp"

#include <fmt/core.h>

#include "base/files.hpp"

namespace gfsim::explore {
namespace {

constexpr std::string_view kept_mark = "Kept by gfsim synth.";

FileKind kept_kind() {
    return marked_near_start(std::string(kept_mark));
}

std::string heading_for(std::string_view file) {
    const bool is_c_like = file.ends_with(".v") || file.ends_with(".lib") || file.ends_with(".sdf");
    return fmt::format("{} {} {}{}\n", is_c_like ? "/*" : "#", kept_mark, blank_seal,
                       is_c_like ? " */" : "");
}

}  // namespace

KeptFolder::KeptFolder(std::filesystem::path path, std::span<const std::string_view> files)
    : path_(std::move(path)) {
    if (path_.empty()) return;
    files_ = files;
    make_folder(path_);
    for (const std::string_view file : files_) const OutputFile trial(path_ / file, kept_kind());
}

void KeptFolder::copy_from(const Workspace& workspace) const {
    for (const std::string_view file : files_) {
        if (workspace.has(file)) {
            write_file(path_ / file, kept_kind(), heading_for(file) + workspace.read(file));
        } else {
            require_replaceable(path_ / file, kept_kind());
            remove(path_ / file);
        }
    }
}

}  // namespace gfsim::explore
