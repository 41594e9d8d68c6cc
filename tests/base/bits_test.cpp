#include "base/bits.hpp"

#include <catch2/catch.hpp>

#include "base/errors.hpp"

using namespace gfsim;

TEST_CASE("hex survives a round trip across word boundaries") {
    for (const char* text : {"0x0", "0x1b", "0xffffffffffffffff", "0x4000000000000000001"}) {
        CHECK(Bits::from_hex(text, 233).to_hex() == text);
    }
    CHECK(Bits::from_hex("00C1") == Bits(8, 0xc1));
}

TEST_CASE("hex is read in groups, as standards, programs and OpenSSL print it") {
    for (const char* text : {"2 fe13c053 7bbc11ac", " 0x 02 FE13C053\n  7BBC11AC\r\n",
                             "0x2_fe13c053_7bbc11ac", "02:fe:13:c0:53:7b:bc:11:ac"}) {
        CHECK(Bits::from_hex(text, 66).to_hex() == "0x2fe13c0537bbc11ac");
    }
}

TEST_CASE("hex that is malformed or too wide is refused") {
    for (const char* text : {"", "0x", "0xg", "-1", "0x_", "0x1 0x2", "1,2", "1_00", "0x100"}) {
        CHECK_THROWS_AS(Bits::from_hex(text, 8), BadInput);
    }
}

TEST_CASE("rotation moves bits towards the top") {
    CHECK(Bits(5, 0b10011).rotated(1) == Bits(5, 0b00111));
    CHECK(Bits(5, 0b10011).rotated(-6) == Bits(5, 0b11001));
}
