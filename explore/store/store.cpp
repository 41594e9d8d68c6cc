#include "explore/store/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "explore/store/folder.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr const char* tables = R"(
CREATE TABLE meta(key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE results(key TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE points(position INTEGER PRIMARY KEY, key TEXT NOT NULL, pareto INTEGER NOT NULL);
CREATE VIEW front AS SELECT position, record FROM points JOIN results USING (key) WHERE pareto;
)";

Database empty_database() {
    Database empty(":memory:");
    empty.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                              store_application_id, store_format, tables));
    return empty;
}

/// It appears whole, so a results.db without gfsim's header is always someone else's.
void create_database(const fs::path& path) {
    const Database empty = empty_database();
    // SQLite would replay the log of a deleted database into the new one.
    for (const char* suffix : {"-wal", "-shm", "-journal"}) fs::remove(path.string() + suffix);
    write_file(path, {[](std::string_view) { return false; }}, empty.serialize());
}

Descriptor claim(const fs::path& folder, Store::Access access) {
    const bool writing = access == Store::Access::write;
    if (writing) {
        std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is reported like a full disk.
        make_folder(folder);
    }
    Descriptor lock = lock_folder(folder, writing);
    const bool exists = has_store(folder);
    if (writing) require_replaceable_results(folder, exists);
    if (exists) return lock;
    if (!writing) {
        throw BadInput(
            fmt::format("{} is not a sweep's folder: it has no results.db", folder.string()));
    }

    create_database(folder / "results.db");
    return lock;
}

}  // namespace

Store::Store(const fs::path& folder, Access access)
    : folder_(folder),

      lock_(claim(folder, access)),
      database_(folder / "results.db") {
    if (access != Access::write) return;
    require_unedited_tables(folder, meta(table_checksums_key));
    // A write-ahead log needs shared memory, which a network file system lacks.
    database_.execute("PRAGMA journal_mode = DELETE");
}

Store::Store() : database_(empty_database()) {}

std::optional<Record> Store::find(const Digest& key) {
    if (!select_record_.with(key.to_hex()).step()) return std::nullopt;
    const std::string line = select_record_.text(0);
    select_record_.reset();
    return Record::from_json_line(line);
}

Record Store::at(const Digest& key) {
    if (std::optional<Record> record = find(key)) return std::move(*record);
    throw std::runtime_error(fmt::format("{} has lost a record; run its sweep again",
                                         (folder_ / "results.db").string()));
}

void Store::put(const Digest& key, const Record& record) {
    if (!std::exchange(has_uncommitted_, true)) database_.execute("BEGIN IMMEDIATE");
    insert_record_.with(key.to_hex(), record.to_json_line()).step();
    if (std::chrono::steady_clock::now() >= next_commit_) commit();
}

void Store::commit() {
    constexpr int working_per_waiting = 20;
    constexpr std::chrono::steady_clock::duration longest_pause = std::chrono::seconds(1);
    if (!std::exchange(has_uncommitted_, false)) return;
    const auto begin = std::chrono::steady_clock::now();
    database_.execute("COMMIT");
    const auto end = std::chrono::steady_clock::now();
    next_commit_ = end + std::min(longest_pause, working_per_waiting * (end - begin));
}

void Store::require_finished() {
    if (Statement(database_, "SELECT key FROM meta").step()) return;
    throw BadInput(fmt::format("the sweep in {} has not finished; its own command resumes it",
                               folder_.string()));
}

std::string Store::meta(const std::string& key) {
    Statement select(database_, "SELECT value FROM meta WHERE key = ?");
    return select.with(key).step() ? select.text(0) : "";
}

std::vector<Digest> Store::rows() {
    Statement select(database_, "SELECT key FROM points ORDER BY position");
    std::vector<Digest> keys;
    while (select.step()) keys.push_back(Digest::from_hex(select.text(0)));
    return keys;
}

void Store::set_rows(std::span<const Digest> keys, const std::vector<bool>& on_front,
                     const std::map<std::string, std::string>& meta) {
    commit();
    database_.execute("BEGIN IMMEDIATE; DELETE FROM points");
    Statement insert_point(database_, "INSERT INTO points VALUES (?, ?, ?)");
    for (std::int64_t position = 0; position < std::ssize(keys); ++position) {
        insert_point.with(position, keys[position].to_hex(), std::int64_t{on_front[position]})
            .step();
    }
    Statement insert_meta(database_, "INSERT OR REPLACE INTO meta VALUES (?, ?)");
    for (const auto& [key, value] : meta) insert_meta.with(key, value).step();
    database_.execute("COMMIT");
}

}  // namespace gfsim::explore
