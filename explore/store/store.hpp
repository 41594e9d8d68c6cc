#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "explore/point/record.hpp"
#include "explore/store/sqlite.hpp"

namespace gfsim::explore {

/// In `meta`: a JSON list, for require_unedited_tables().
constexpr const char* table_checksums_key = "table_checksums";

/// A folder's results.db: every record that was ever finished there, by key, and the rows of the
/// last sweep that ran to its end. The folder is locked for as long as this object lives.
class Store {
public:
    enum class Access { read, write };

    /// To write, makes the folder and the database where they are missing. Throws BadInput, having
    /// changed nothing, if the folder is busy or holds files that this gfsim must not touch.
    Store(const std::filesystem::path& folder, Access access);

    /// In memory, with no folder.
    Store();

    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;

    const std::filesystem::path& folder() const { return folder_; }

    std::optional<Record> find(const Digest& key);
    /// Throws std::runtime_error if it is missing.
    Record at(const Digest& key);
    /// A commit waits for the disk, so records that come faster than that are committed together.
    void put(const Digest& key, const Record& record);
    /// What was put is then kept, whatever happens to the process or the machine.
    void commit();

    /// Throws BadInput unless some sweep has run to its end here.
    void require_finished();
    /// Of the last finished sweep.
    std::string meta(const std::string& key);
    std::vector<Digest> rows();
    /// Replaces both in one transaction.
    void set_rows(std::span<const Digest> keys, const std::vector<bool>& on_front,
                  const std::map<std::string, std::string>& meta);

private:
    std::filesystem::path folder_;

    Descriptor lock_;
    Database database_;
    Statement select_record_{database_, "SELECT record FROM results WHERE key = ?"};
    Statement insert_record_{database_, "INSERT OR REPLACE INTO results VALUES (?, ?)"};
    bool has_uncommitted_ = false;
    std::chrono::steady_clock::time_point next_commit_;
};

}  // namespace gfsim::explore
