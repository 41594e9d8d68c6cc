#include "explore/store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <cstring>
#include <new>
#include <stdexcept>

#include "base/errors.hpp"

namespace gfsim::explore {

Database::Database(const std::string& path) : path_(path), handle_(nullptr, sqlite3_close_v2) {
    constexpr int busy_timeout_ms = 10'000;
    // SQLite may take a path that begins with "file:" for a URI.
    const std::string name = path.starts_with("file:") ? "./" + path : path;
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(name.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
    handle_.reset(handle);
    if (status != SQLITE_OK) fail();
    sqlite3_busy_timeout(handle, busy_timeout_ms);
}

void Database::execute(const std::string& sql) {
    if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

std::string Database::serialize() const {
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
        sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
    if (bytes == nullptr) throw std::bad_alloc();
    return {bytes.get(), bytes.get() + size};
}

void Database::fail() const {
    const int code = sqlite3_errcode(handle_.get());
    if (code == SQLITE_BUSY) {
        throw BadInput(path_ +
                       " is locked by another program, such as a database browser or a notebook "
                       "with an open cursor; close it there, and run this command again");
    }
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        throw BadInput(path_ +
                       " is damaged or cut short; copy it again from where it came, or sweep into "
                       "another folder");
    }
    std::string message = fmt::format("{}: {}", path_, sqlite3_errmsg(handle_.get()));
    const int cause = sqlite3_system_errno(handle_.get());
    if (code == SQLITE_IOERR && cause != 0) {
        message += fmt::format(" ({})", std::strerror(cause));
    }
    throw std::runtime_error(message);
}

Statement::Statement(const Database& database, const char* sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    if (sqlite3_prepare_v2(database.handle_.get(), sql, -1, &handle, nullptr) != SQLITE_OK) {
        database.fail();
    }
    handle_.reset(handle);
}

bool Statement::step() {
    const int status = sqlite3_step(handle_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
    return status == SQLITE_ROW;
}

void Statement::reset() {
    sqlite3_reset(handle_.get());
}

std::string Statement::text(int column) const {
    const unsigned char* text = sqlite3_column_text(handle_.get(), column);
    return {text, text + sqlite3_column_bytes(handle_.get(), column)};
}

void Statement::bind(int place, std::string_view text) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
    if (sqlite3_bind_text64(handle_.get(), place, text.data(), text.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8) != SQLITE_OK) {
        database_.fail();
    }
}

void Statement::bind(int place, std::int64_t number) {
    if (sqlite3_bind_int64(handle_.get(), place, number) != SQLITE_OK) database_.fail();
}

}  // namespace gfsim::explore
