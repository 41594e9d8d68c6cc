#pragma once

#include <filesystem>

#include "base/descriptor.hpp"
#include "base/files.hpp"

// The rules that keep a sweep from harming what is in its folder.

namespace gfsim::explore {

/// In SQLite's header: the application id, "GFsm", and the user version.
constexpr int store_application_id = 0x4746736d;
constexpr int store_format = 1;

/// Keeps other gfsim processes out of the folder while the result is open: all of them if
/// `for_writing`, else those that write. Throws BadInput if one is there already.
Descriptor lock_folder(const std::filesystem::path& folder, bool for_writing);

/// Whether the folder has a results.db. Throws BadInput, having changed nothing, if that is not
/// gfsim's or is of a newer format.
bool has_store(const std::filesystem::path& folder);

/// results.csv and pareto.csv.
FileKind result_table();
/// Of a file's bytes, in hex.
class Checksum {
public:
    void add(std::string_view bytes);
    std::string to_hex() const;

private:
    unsigned long crc_ = 0;
};

/// A CSV file has no place for a seal, so the store keeps the checksums of those that it has given.
/// Throws BadInput if one of the folder's has none of these, unless there are none at all.
void require_unedited_tables(const std::filesystem::path& folder, std::string_view checksums);

/// The report.html of a sweep or a comparison.
FileKind report_page();

/// Throws BadInput if a sweep would replace a file that is not gfsim's, or results that have no
/// store to give them again.
void require_replaceable_results(const std::filesystem::path& folder, bool has_store);

}  // namespace gfsim::explore
