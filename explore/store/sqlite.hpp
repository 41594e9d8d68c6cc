#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// Owners of SQLite's handles. Errors become std::runtime_error, with the file's name; for a file
// that is damaged or in use, BadInput.

namespace gfsim::explore {

class Database {
public:
    /// The file must exist, unless it is ":memory:".
    explicit Database(const std::string& path);

    void execute(const std::string& sql);

    /// The bytes of a file with these contents.
    std::string serialize() const;

private:
    friend class Statement;
    [[noreturn]] void fail() const;

    std::string path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
public:
    Statement(const Database& database, const char* sql);

    /// Starts anew, with these for the statement's question marks.
    template <typename... Values>
    Statement& with(const Values&... values) {
        reset();
        int place = 0;
        (bind(++place, values), ...);
        return *this;
    }
    /// Runs to the next row. False if there is none.
    bool step();
    /// Ends a query, so that it holds no lock.
    void reset();

    std::string text(int column) const;

private:
    void bind(int place, std::string_view text);
    void bind(int place, std::int64_t number);

    const Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace gfsim::explore
