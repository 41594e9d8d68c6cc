#include "explore/store/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include "base/errors.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

constexpr std::string_view sqlite_magic = "SQLite format 3\0"sv;
constexpr std::size_t sqlite_header_bytes = 100;
constexpr std::size_t page_size_offset = 16;
constexpr std::size_t user_version_offset = 60;
constexpr std::size_t application_id_offset = 68;

int header_field(const std::string& header, std::size_t offset) {
    return boost::endian::load_big_s32(reinterpret_cast<const unsigned char*>(&header[offset]));
}

bool is_cut_short(const std::string& header, const fs::path& path) {
    if (header.size() < sqlite_header_bytes) {
        return fs::is_regular_file(path) &&
               sqlite_magic.starts_with(header.substr(0, sqlite_magic.size()));
    }
    const std::size_t page_bytes =
        std::max(1U, static_cast<unsigned>(header_field(header, page_size_offset)) >> 16);
    // SQLite itself notices whole pages that are missing, and reads zeros for part of one.
    return header.starts_with(sqlite_magic) && fs::file_size(path) % page_bytes != 0 &&
           !fs::exists(path.string() + "-journal");
}

bool is_present(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

[[noreturn]] void refuse_to_open(const fs::path& path) {
    throw BadInput(fmt::format("cannot open {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace

Descriptor lock_folder(const fs::path& folder, bool for_writing) {
    Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock.is_open()) refuse_to_open(folder);
    // The workers of a sweep that was just killed hold its lock for a moment longer.
    constexpr int attempts = 10;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        // Where a file system has no such locks, SQLite's own still protect the store.
        const int mode = (for_writing ? LOCK_EX : LOCK_SH) | LOCK_NB;
        if (flock(lock.number(), mode) == 0 || errno != EWOULDBLOCK) return lock;
        std::this_thread::sleep_for(20ms);
    }
    throw BadInput(fmt::format(
        "{} is busy: another gfsim is using it; wait for that one, or choose another folder",
        folder.string()));
}

// The header is read directly, because SQLite may change a database just by opening it.
bool has_store(const fs::path& folder) {
    const fs::path path = folder / "results.db";
    if (!is_present(path)) return false;
    std::string header;
    if (fs::is_regular_file(path)) {
        const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        if (!file.is_open()) refuse_to_open(path);
        file.read_some(header);
    }
    if (is_cut_short(header, path)) {
        throw BadInput(fmt::format(
            "{} is cut short; copy it again from where it came, or sweep into another folder",
            path.string()));
    }
    if (!header.starts_with(sqlite_magic) ||
        header_field(header, application_id_offset) != store_application_id) {
        throw BadInput(fmt::format(
            "{} is not a database of gfsim's; move it, or choose another folder", path.string()));
    }
    if (const int format = header_field(header, user_version_offset); format > store_format) {
        throw BadInput(
            fmt::format("{} has format {}, from a newer gfsim; this one reads formats up to {}",
                        path.string(), format, store_format));
    }
    return true;
}

FileKind result_table() {
    return {[](std::string_view start) {
        const std::string_view header = start.substr(0, start.find('\n'));
        return header.starts_with("arch,op,technology,") && header.ends_with(",pareto");
    }};
}

void Checksum::add(std::string_view bytes) {
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Checksum::to_hex() const {
    return fmt::format("{:08x}", crc_);
}

void require_unedited_tables(const fs::path& folder, std::string_view checksums) {
    for (const fs::path& path : {folder / "results.csv", folder / "pareto.csv"}) {
        if (checksums.empty() || !fs::is_regular_file(path) || fs::is_empty(path)) continue;
        const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        if (!file.is_open()) refuse_to_open(path);
        Checksum checksum;
        for (std::string bytes; file.read_some(bytes); bytes.clear()) checksum.add(bytes);
        if (checksums.find(checksum.to_hex()) != checksums.npos) continue;
        throw BadInput(
            fmt::format("cannot replace {}: it was edited after gfsim wrote it; move it, or write "
                        "somewhere else",
                        path.string()));
    }
}

FileKind report_page() {
    return marked_near_start(R"(<meta name="generator" content="gfsim">)");
}

void require_replaceable_results(const fs::path& folder, bool has_store) {
    for (const std::string_view name : {"results.csv", "pareto.csv", "report.html"}) {
        const bool is_page = name.ends_with(".html");
        require_replaceable(folder / name, is_page ? report_page() : result_table());
        const bool is_comparison = is_page && is_present(folder / "compare.json");
        if (has_store || !is_present(folder / name) || is_comparison) continue;
        throw BadInput(
            fmt::format("{} exists, but no results.db of gfsim's is beside it; move it, or choose "
                        "another folder",
                        (folder / name).string()));
    }
}

}  // namespace gfsim::explore
