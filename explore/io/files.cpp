#include "explore/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/errors.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t write_buffer_bytes = 1 << 16;

[[noreturn]] void refuse(std::string_view verb, const fs::path& path, std::string_view cause) {
    throw BadInput(fmt::format("cannot {} {}: {}", verb, path.string(), cause));
}

/// The file that a link leads to. A folder, a pipe or a device must not be renamed over.
fs::path replaceable(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (!fs::exists(status)) return path;
    if (!fs::is_regular_file(status)) refuse("write", path, "it is not a plain file");
    return fs::is_symlink(path) ? fs::canonical(path) : path;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) refuse("read", path, std::strerror(errno));
    std::string text;
    try {
        while (text.size() <= max_bytes && file.read_some(text)) continue;
    } catch (const std::system_error& error) {
        refuse("read", path, error.code().message());
    }
    if (text.size() > max_bytes) {
        refuse("read", path, fmt::format("it is larger than {} MB", max_bytes / 1'000'000));
    }
    return text;
}

void make_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) refuse("make the folder", path, error.message());
}

AtomicFile::AtomicFile(const fs::path& path)
    : path_(replaceable(path)),
      draft_path_(path_.parent_path() / ("." + path_.filename().string() + ".gfsim-draft")) {
    std::error_code ignored;
    fs::remove(draft_path_, ignored);  // left by a process that was killed
    draft_ = Descriptor(open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (draft_.is_open()) return;
    if (errno == ENOSPC || errno == EDQUOT) throw_errno("cannot write " + path_.string());
    refuse("write", path_, std::strerror(errno));
}

AtomicFile::~AtomicFile() {
    if (draft_.is_open()) unlink(draft_path_.c_str());
}

void AtomicFile::write(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= write_buffer_bytes) flush();
}

void AtomicFile::flush() {
    if (!draft_.write_all(pending_)) throw_errno("cannot write " + path_.string());
    pending_.clear();
}

void AtomicFile::commit() {
    flush();
    if (fsync(draft_.number()) != 0 || rename(draft_path_.c_str(), path_.c_str()) != 0) {
        throw_errno("cannot write " + path_.string());
    }
    draft_.close();
}

void write_file(const fs::path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace gfsim::explore
