// The one way in which files are written: nothing is replaced that gfsim did not write, and never
// an input of the running command.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace gfsim {

/// Throws BadInput, naming the file and the cause, if it cannot be read or is too large.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Keeps this process from replacing the file, under any name. read_file() calls it.
void note_input(const std::filesystem::path& path);

/// Makes the folder and its parents, where they are missing. Throws BadInput if it cannot.
void make_folder(const std::filesystem::path& path);

/// How gfsim knows a file that it wrote.
struct FileKind {
    /// Is given the first few kilobytes.
    std::function<bool(std::string_view start)> is_ours;
    /// It may also go to a pipe or a terminal.
    bool may_stream = false;
};

FileKind starting_with(std::string mark);
FileKind marked_near_start(std::string mark);

/// For a file that people may go on to edit. Where this stands near the start of its text,
/// write_file() makes it a digest of the whole, and an edited file is no longer gfsim's.
constexpr std::string_view blank_seal = "gfsim-seal:00000000000000000000000000000000";

/// Throws BadInput if writing there would lose something. For a command to call before its work,
/// once it has read its inputs.
void require_replaceable(const std::filesystem::path& path, const FileKind& kind);

/// A file that appears whole or not at all. Until commit(), the one that it replaces is untouched.
class OutputFile {
public:
    /// Throws BadInput unless it is replaceable, or if no file can be made there.
    OutputFile(const std::filesystem::path& path, const FileKind& kind);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view text);
    /// Hands what was written to the disk, which may turn out to be full.
    void flush();
    void commit();

private:
    std::filesystem::path path_;
    /// Empty for a stream, and after commit().
    std::filesystem::path draft_path_;
    Descriptor file_;
    std::string pending_;
};

/// Through an OutputFile.
void write_file(const std::filesystem::path& path, const FileKind& kind, std::string text);

}  // namespace gfsim
