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

TEST_CASE("hex that is malformed or too wide is refused") {
    for (const char* text : {"", "0x", "0xg", "-1", "1 2", "0x100"}) {
        CHECK_THROWS_AS(Bits::from_hex(text, 8), BadInput);
    }
}

TEST_CASE("rotation moves bits towards the top") {
    CHECK(Bits(5, 0b10011).rotated(1) == Bits(5, 0b00111));
    CHECK(Bits(5, 0b10011).rotated(-6) == Bits(5, 0b11001));
}
