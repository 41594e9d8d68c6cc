#include <catch2/catch.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

/// Without making it an input.
std::string contents(const fs::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

struct Folder {
    test::ScratchFolder folder;
    fs::path path = folder.path() / "table.csv";
    fs::path link = folder.path() / "link";
    FileKind kind = starting_with("ours");
};

}  // namespace

TEST_CASE_METHOD(Folder, "a file is replaced whole or not at all") {
    write_file(path, kind, "ours, old");
    OutputFile(path, kind).write(std::string(1'000'000, 'x'));
    CHECK(contents(path) == "ours, old");
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
    fs::create_symlink(path, link);
    write_file(link, kind, "ours, new");
    CHECK(contents(path) == "ours, new");
}

TEST_CASE_METHOD(Folder, "a file that gfsim did not write is kept, unless it is empty") {
    std::ofstream(path).flush();
    CHECK_NOTHROW(require_replaceable(path, kind));
    std::ofstream(path) << "not ours";
    CHECK_THROWS_WITH(write_file(path, kind, "ours"), Contains("gfsim did not write it"));
    CHECK(contents(path) == "not ours");
    fs::create_symlink("nowhere", link);
    for (const fs::path& other : {folder.path(), link, fs::path("/dev/null")}) {
        CHECK_THROWS_WITH(require_replaceable(other, kind), Contains("not a plain file"));
    }
}

TEST_CASE_METHOD(Folder, "an input is kept under any of its names") {
    write_file(path, kind, "ours");
    fs::create_hard_link(path, link);
    CHECK(read_file(link, 10) == "ours");
    CHECK_THROWS_WITH(write_file(path, kind, "ours too"), Contains("an input of this command"));
}

TEST_CASE_METHOD(Folder, "a sealed file is gfsim's until it is edited") {
    for (const char* body : {"first", "second"}) {
        write_file(path, kind, "ours " + std::string(blank_seal) + body);
        CHECK(contents(path).ends_with(body));
    }
    std::ofstream(path, std::ios::app) << " and mine";
    CHECK_THROWS_WITH(require_replaceable(path, kind), Contains("edited"));
}

TEST_CASE_METHOD(Folder, "a file that is too large, or a folder, is not read") {
    std::ofstream(path).flush();
    fs::resize_file(path, 3'000'000);
    CHECK_THROWS_WITH(read_file(path, 2'000'000), Contains("larger than 2 MB"));
    CHECK_THROWS_AS(read_file(folder.path(), 10'000), BadInput);
}
