#include <catch2/catch.hpp>

#include "base/files.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;

TEST_CASE("the fuzzer's seeds are accepted, and the inputs that once broke a parser are refused") {
    int count = 0;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(test::source_path("tests/fuzz/inputs"))) {
        if (file.is_directory()) continue;
        const std::string parser = file.path().parent_path().filename();
        const std::string name = file.path().filename();
        CAPTURE(parser, name);
        CHECK(test::parse_as(parser, read_file(file, 1 << 20)) == !name.starts_with("bad-"));
        ++count;
    }
    CHECK(count >= 7);
}
