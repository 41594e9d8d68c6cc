#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "explore/io/descriptor.hpp"

namespace gfsim::explore {

/// Throws BadInput, naming the file and the cause, if it cannot be read or is too large.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Makes the folder and its parents, where they are missing. Throws BadInput if it cannot.
void make_folder(const std::filesystem::path& path);

/// A file that appears whole or not at all. Until commit(), the one that it replaces is untouched.
class AtomicFile {
public:
    /// Throws BadInput if no file can be made there.
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view text);
    /// Hands what was written to the disk, which may turn out to be full.
    void flush();
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path draft_path_;
    Descriptor draft_;
    std::string pending_;
};

/// Through an AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace gfsim::explore
