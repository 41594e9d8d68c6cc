#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <set>

#include "base/digest.hpp"
#include "base/errors.hpp"

namespace gfsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t write_buffer_bytes = 1 << 16;
constexpr std::size_t marked_bytes = 1 << 13;
constexpr std::string_view seal_label = blank_seal.substr(0, blank_seal.find(':') + 1);

[[noreturn]] void refuse(std::string_view verb, const fs::path& path, std::string_view cause) {
    throw BadInput(fmt::format("cannot {} {}: {}", verb, path.string(), cause));
}

std::set<fs::path>& inputs() {
    static std::set<fs::path> paths;
    return paths;
}

/// Stops soon after `enough_bytes`.
std::string read_start(const fs::path& path, std::size_t enough_bytes) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) refuse("read", path, std::strerror(errno));
    std::string text;
    std::error_code no_size;
    if (const std::size_t size = fs::file_size(path, no_size); size <= enough_bytes)
        text.reserve(size);
    try {
        while (text.size() <= enough_bytes && file.read_some(text)) continue;
    } catch (const std::system_error& error) {
        refuse("read", path, error.code().message());
    }
    return text;
}

std::size_t find_seal(std::string_view text) {
    return text.substr(0, marked_bytes).find(seal_label);
}

/// Its seal, if it has one, becomes the digest of the text with that seal blank.
std::string sealed(std::string text) {
    if (const std::size_t at = find_seal(text); at != text.npos) {
        text.replace(at, blank_seal.size(), blank_seal);
        const std::string digest = Digest::of(text).to_hex();
        text.replace(at + seal_label.size(), digest.size(), digest);
    }
    return text;
}

bool is_stream(const fs::path& path, const FileKind& kind) {
    std::error_code ignored;
    return kind.may_stream && (fs::is_fifo(path, ignored) || fs::is_character_file(path, ignored));
}

/// Why the file that is there must stay, or nothing.
std::string_view reason_to_keep(const fs::path& path, const FileKind& kind) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return "it is not a plain file";
    const auto is_this = [&](const fs::path& input) {
        return fs::equivalent(input, path, ignored);
    };
    if (std::ranges::any_of(inputs(), is_this)) return "it is an input of this command";
    const std::string start = read_start(path, marked_bytes).substr(0, marked_bytes);
    if (!start.empty() && !kind.is_ours(start)) return "gfsim did not write it";
    if (find_seal(start) == start.npos) return "";
    const std::string whole = read_start(path, std::numeric_limits<std::size_t>::max());
    return whole == sealed(whole) ? "" : "it was edited after gfsim wrote it";
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    std::error_code no_size;  // A pipe has none.
    const bool fits = fs::file_size(path, no_size) <= max_bytes || no_size;
    std::string text = fits ? read_start(path, max_bytes) : "";
    if (!fits || text.size() > max_bytes) {
        refuse("read", path, fmt::format("it is larger than {} MB", max_bytes / 1'000'000));
    }
    note_input(path);
    return text;
}

void note_input(const fs::path& path) {
    inputs().insert(fs::absolute(path));
}

void make_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) refuse("make the folder", path, error.message());
}

FileKind starting_with(std::string mark) {
    return {[mark = std::move(mark)](std::string_view start) { return start.starts_with(mark); }};
}

FileKind marked_near_start(std::string mark) {
    return {[mark = std::move(mark)](std::string_view start) {
        return start.find(mark) != start.npos;
    }};
}

void require_replaceable(const fs::path& path, const FileKind& kind) {
    std::error_code error;
    const bool exists = fs::exists(fs::symlink_status(path, error));
    if (error == std::errc::not_a_directory) refuse("write", path, error.message());
    if (!exists || is_stream(path, kind)) return;
    if (const std::string_view reason = reason_to_keep(path, kind); !reason.empty()) {
        refuse("replace", path, fmt::format("{}; move it, or write somewhere else", reason));
    }
}

OutputFile::OutputFile(const fs::path& path, const FileKind& kind) : path_(path) {
    require_replaceable(path, kind);
    if (is_stream(path, kind)) {
        file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
        std::error_code ignored;
        if (fs::is_symlink(path, ignored)) path_ = fs::canonical(path);
        draft_path_ = path_.parent_path() / ("." + path_.filename().string() + ".gfsim-draft");
        fs::remove(draft_path_, ignored);  // left by a process that was killed
        file_ =
            Descriptor(open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    }
    if (file_.is_open()) return;
    if (errno == ENOSPC || errno == EDQUOT) throw_errno("cannot write " + path_.string());
    refuse("write", path_, std::strerror(errno));
}

OutputFile::~OutputFile() {
    if (!draft_path_.empty()) unlink(draft_path_.c_str());
}

void OutputFile::write(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= write_buffer_bytes) flush();
}

void OutputFile::flush() {
    if (!file_.write_all(pending_)) throw_errno("cannot write " + path_.string());
    pending_.clear();
}

void OutputFile::commit() {
    flush();
    if (!draft_path_.empty() &&
        (fsync(file_.number()) != 0 || rename(draft_path_.c_str(), path_.c_str()) != 0)) {
        throw_errno("cannot write " + path_.string());
    }
    draft_path_.clear();
    file_.close();
}

void write_file(const fs::path& path, const FileKind& kind, std::string text) {
    OutputFile file(path, kind);
    file.write(sealed(std::move(text)));
    file.commit();
}

}  // namespace gfsim
