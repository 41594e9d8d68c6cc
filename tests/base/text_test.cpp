#include "base/text.hpp"

#include <catch2/catch.hpp>

using namespace gfsim;

TEST_CASE("integers are never rounded or wrapped") {
    CHECK(parse_integer(" 163 ") == 163);
    CHECK(parse_integer("163.00") == 163);
    CHECK(parse_integer("-1") == -1);
    for (const char* text : {"", "2.5", "0x10", "12a", "99999999999999999999"}) {
        CHECK_FALSE(parse_integer(text).has_value());
    }
}

TEST_CASE("an unknown name gets the nearest known one") {
    CHECK(unknown_name("key", "desings", {"name", "designs"}) ==
          "unknown key 'desings'; did you mean 'designs'? Known: name, designs");
    CHECK(unknown_name("key", "zzz", {"name"}) == "unknown key 'zzz'; known: name");
}

TEST_CASE("quoted text stays on one short line") {
    CHECK(quote("a\nb") == "'a\\x0ab'");
    CHECK(quote(std::string(1000, 'x')) == "'" + std::string(80, 'x') + "...'");
}
