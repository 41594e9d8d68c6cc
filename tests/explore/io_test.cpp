#include <catch2/catch.hpp>

#include "explore/io/csv.hpp"
#include "explore/io/json_input.hpp"
#include "explore/text/table.hpp"

using namespace gfsim;
using namespace gfsim::explore;
using Catch::Contains;
using Catch::StartsWith;

namespace {

std::string cleaned(const std::string& text) {
    return parse_json(text, "f.json").to_json_text();
}

std::string nested(int depth) {
    return std::string(depth, '[') + std::string(depth, ']');
}

}  // namespace

TEST_CASE("comments and trailing commas are skipped, but not inside strings") {
    CHECK(cleaned("{\"a\": [1, 2, /* ] */ ], // \"\r\n # ,\n \"b\": \"x,]//\\\"#\",\n} // end") ==
          R"({"a":[1,2],"b":"x,]//\"#"})");
    for (const char* text : {"[,]", "{,}", "[1,,]", "[1] /* open", "[1 / 2]", "[1] 2", "[1e999]"}) {
        CHECK_THROWS_AS(cleaned(text), BadInput);
    }
}

TEST_CASE("a number may be written as text, with a point or with an exponent") {
    for (const char* text : {"163", "163.0", "\"163\"", "\" 163 \"", "1.63e2"}) {
        CHECK(parse_json(text, "f").integer(2, 4096) == 163);
        CHECK(parse_json(text, "f").number() == 163);
    }
    for (const char* text :
         {"163.5", "1", "18446744073709551779", "true", "[163]", "null", "\"\""}) {
        CHECK_THROWS_WITH(parse_json(text, "f").integer(2, 4096), Contains("from 2 to 4096"));
    }
    for (const char* text : {"\"1,5\"", "\"nan\"", "\"inf\"", "{}"}) {
        CHECK_THROWS_WITH(parse_json(text, "f").number(), Contains("expected a number"));
    }
}

TEST_CASE("a fault is placed by line, column and path") {
    const JsonNode root =
        parse_json("/* é\n*/ {\"é\": 1,\"list\": [10,20,\n  {\"key\": []}]}", "f.json");
    const auto items = root.at("list").items();
    CHECK_THROWS_WITH(root.refuse("why"), "f.json:2:4: why");
    CHECK_THROWS_WITH(root.at("list").refuse("why"), "f.json:2:12: list: why");
    CHECK_THROWS_WITH(items[1].refuse("why"), "f.json:2:24: list[1]: why");
    CHECK_THROWS_WITH(items[2].at("key").refuse("why"), "f.json:3:4: list[2].key: why");
    CHECK_THROWS_WITH(items[2].allow_only({"keys"}), Contains("did you mean 'keys'"));
    CHECK_THROWS_WITH(cleaned("{\"a\": 1,\n \"a\": 1}"),
                      "f.json:2:2: a: the key 'a' is given twice");
    CHECK_THROWS_WITH(cleaned("[1,\n x]"), StartsWith("f.json:2:2: not valid JSON"));
}

TEST_CASE("JSON may nest 64 deep") {
    CHECK(cleaned(nested(64)) == nested(64));
    CHECK_THROWS_WITH(cleaned(nested(65)), Contains("more than 64 deep"));
    CHECK_THROWS_WITH(cleaned(nested(100'000)), Contains("more than 64 deep"));
}

TEST_CASE("text in a CSV file stays text, and numbers stay numbers") {
    CHECK(csv_line({Cell(), 32.0, -0.1, 3e9, "233,74,0", "say \"hi\"", "a\nb"}) ==
          ",32,-0.1,3000000000,\"233,74,0\",\"say \"\"hi\"\"\",\"a\nb\"\n");
    CHECK(csv_line({"=1", "+1", "-1", "@x", " =1", "d=1", "x;=1"}) ==
          "'=1,'+1,'-1,'@x,' =1,d=1,\"x;=1\"\n");
}

TEST_CASE("text for people") {
    CHECK(readable(1.79349) == "1.793");
    CHECK(readable(999.96) == "1,000");
    CHECK(readable(-1234567.8) == "-1,234,568");
    CHECK(shell_word("a/b.json") == "a/b.json");
    CHECK(shell_word("it's $x") == R"('it'\''s $x')");

    Table table("lr");
    table.add({"µm²", "1", "a\x1b"});
    table.add({"x", "100"});
    CHECK(table.to_string(1) == " µm²    1  a\n x    100\n");
}
