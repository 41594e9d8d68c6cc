#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "arith/normal_basis.hpp"
#include "arith/normal_field.hpp"
#include "arith/polynomial_field.hpp"
#include "base/errors.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::arith;
using Catch::Contains;

namespace {

Bits evaluate(const Field& field, const nlohmann::json& vector) {
    const auto in = [&](const char* name) {
        return Bits::from_hex(vector["inputs"].at(name).get<std::string>(), field.degree());
    };
    const std::string op = vector["op"];
    if (op == "mul") return field.multiply(in("a"), in("b"));
    if (op == "sqr") return field.square(in("a"));
    if (op == "inv") return field.invert(in("a"));
    if (op == "pow") return field.power(in("a"), in("p"));
    if (op == "double_mul") return field.multiply(field.multiply(in("a"), in("b")), in("c"));
    if (op == "double_pow") {
        return field.multiply(field.power(in("a"), in("p")), field.power(in("b"), in("q")));
    }
    REQUIRE(op == "spb_mul");
    return dynamic_cast<const PolynomialField&>(field).multiply_shifted(in("a"), in("b"),
                                                                        vector["poly"][1]);
}

Bits shift_and_add(const Modulus& modulus, const Bits& a, const Bits& b) {
    const int m = modulus.degree();
    const Bits addend = a.resized(m + 1);
    const Bits divisor = modulus.bits();
    Bits sum(m + 1);
    for (int i = m - 1; i >= 0; --i) {
        sum = sum.rotated(1);
        if (sum[m]) sum ^= divisor;
        if (b[i]) sum ^= addend;
    }
    return sum.resized(m);
}

}  // namespace

TEST_CASE("the known answers hold in both bases at every instruction-set level") {
    for (const Isa isa : supported_isas()) {
        const nlohmann::json polynomial = test::load_data("vectors-poly.json")["vectors"];
        for (const auto& vector : polynomial) {
            INFO(name_of(isa) << vector);
            const PolynomialField field(Modulus{vector["poly"]}, isa);
            CHECK(evaluate(field, vector).to_hex() == vector["result"].get<std::string>());
        }
        const nlohmann::json normal = test::load_data("vectors-gnb.json")["vectors"];
        for (const auto& vector : normal) {
            INFO(name_of(isa) << vector);
            const NormalField field(vector["m"], vector["T"], isa);
            CHECK(evaluate(field, vector).to_hex() == vector["result"].get<std::string>());
        }
    }
}

TEST_CASE("products modulo sparse and dense polynomials equal shift-and-add") {
    std::mt19937_64 random(1);
    for (int m = 2; m <= 4096; m += m < 70 ? 1 : m < 704 ? 2 + m % 7 : 1131) {
        for (const int tail_bits : {2, 13, 63, 64, 65, 100, 128, 129, m / 2, m / 2 + 1, m}) {
            if (tail_bits > m) continue;
            Bits coefficients = Bits::random(tail_bits, random).resized(m + 1);
            if (random() % 2 == 0) coefficients = Bits(m + 1);
            for (const int exponent : {m, tail_bits - 1, 0}) coefficients.set(exponent);
            const Modulus modulus = Modulus::from_bits(coefficients);
            const Bits a = Bits::random(m, random);
            const Bits b = random() % 4 == 0 ? Bits::ones(m) : Bits::random(m, random);
            const Bits expected = shift_and_add(modulus, a, b);
            for (const Isa isa : supported_isas()) {
                INFO(name_of(isa) << " " << modulus.to_string());
                const PolynomialRing ring(modulus, isa);
                REQUIRE(ring.multiply(a, b) == expected);
                REQUIRE(ring.square(b) == ring.multiply(b, b));
            }
        }
    }
}

TEST_CASE("normal-basis products are the same at every instruction-set level") {
    std::mt19937_64 random(3);
    for (int m = 2; m <= 4096; m += m < 140 ? 1 : m / 2) {
        if (m % 8 == 0) continue;  // Those have no Gaussian normal basis.
        const int type = smallest_basis_type(m);
        const Bits a = Bits::random(m, random);
        const Bits b = Bits::random(m, random);
        const Bits expected = NormalField(m, type, Isa::portable).multiply(a, b);
        for (const Isa isa : supported_isas()) {
            CAPTURE(m, name_of(isa));
            REQUIRE(NormalField(m, type, isa).multiply(a, b) == expected);
        }
    }
}

TEST_CASE("products that broke other libraries") {
    const auto product = [](const char* modulus, std::uint64_t a, std::uint64_t b) {
        const PolynomialField field(parse_modulus(modulus));
        return field.multiply(Bits(field.degree(), a), Bits(field.degree(), b)).to_hex();
    };
    CHECK(product("8,4,3,1,0", 0x57, 0x83) == "0xc1");
    CHECK(product("8,4,3,1,0", 0x80, 0x02) == "0x1b");
    CHECK(product("8,4,3,2,0", 0x80, 0x02) == "0x1d");
    for (const auto& [modulus, expected] : {std::pair{"63,1,0", "0x3"},
                                            {"64,4,3,1,0", "0x1b"},
                                            {"65,18,0", "0x40001"},
                                            {"233,74,0", "0x4000000000000000001"}}) {
        const PolynomialField field(parse_modulus(modulus));
        const int m = field.degree();
        CHECK(field.multiply(Bits(m, 1).rotated(m - 1), Bits(m, 2)).to_hex() == expected);
    }
}

TEST_CASE("every element but zero has an inverse") {
    std::mt19937_64 random(2);
    const auto check = [&](const Field& field) {
        INFO(field.degree());
        CHECK_THROWS_AS(field.invert(field.zero()), BadInput);
        CHECK(field.invert(field.one()) == field.one());
        CHECK(field.power(field.zero(), Bits(5)) == field.one());
        for (int i = 0; i < 4; ++i) {
            Bits a = Bits::random(field.degree(), random);
            a.set(static_cast<int>(random() % field.degree()));
            CHECK(field.multiply(a, field.invert(a)) == field.one());
            CHECK(field.square(field.square_root(a)) == a);
        }
    };
    for (const Isa isa : supported_isas()) {
        for (int m = 2; m <= 660; m += m < 130 ? 1 : 17) {
            check(PolynomialField(default_modulus(m), isa));
        }
        for (const char* modulus : {"4,3,2,1,0", "10,9,8,7,6,5,4,3,2,1,0", "233,159,0"}) {
            check(PolynomialField(parse_modulus(modulus), isa));
        }
    }
    check(PolynomialField(default_modulus(4096)));
    for (const int m : {2, 3, 4, 12, 163, 4095}) check(NormalField(m, smallest_basis_type(m)));
}

TEST_CASE("a polynomial is read in each notation, and a bad one is refused with its cause") {
    for (const char* text :
         {"8,4,3,1,0", " 0, 1, 3, 4, 8 ", "[8,4,3,1,0]", "x^8+x^4+x^3+x+1",
          "1 + X + X^3 + X^4 + X^8", "0x11B", "0x1_1b", "0b1_0001_1011", "0o433", "(8, 4, 3, 1, 0)",
          "8  4 3 1 0", "x**8+x**4+x**3+x+1", "z ** 8 + z**4 + z**3 + z**1 + z**0",
          "p(t) = t^{8} + t^4 + t^3 + t + 1", "x8 + x4 + x3 + x + 1", "x⁸+x⁴+x³+x+1"}) {
        CHECK(parse_modulus(text).to_string() == "8,4,3,1,0");
    }
    for (const auto& [text, cause] :
         {std::pair{"8,4,3,1", "no constant term"},
          {"0", "degree 0"},
          {"", "empty"},
          {"0x0", "zero"},
          {"8,4,4,0", "x^4 twice"},
          {"8,,0", "malformed"},
          {"8,-1,0", "malformed"},
          {"x^8+y+1", "malformed term 'y'"},
          {"x*8+x+1", "malformed term 'x*8'"},
          {"x**+1", "malformed"},
          {"x^8+x+", "malformed"},
          {"0b102", "radix 2"},
          {"285", "0x11d if it is decimal"},
          {"435", "0x11d if it is octal"},
          {"100011101", "0x11d if it is binary"},
          {"11D", "write 0x11d if it is hex"},
          {"18446744073709551643", "0x1000000000000001b if it is decimal"},
          {"4097,1,0", "degree 4097"},
          {"4294967304,1,0", "degree 4294967304"}}) {
        CHECK_THROWS_WITH(parse_modulus(text), Contains(cause));
    }
    for (const char* text : {"4,2,0", "5,1,0", "6,5,4,3,2,1,0", "256,246,144,9,0"}) {
        CHECK_THROWS_WITH(PolynomialField(parse_modulus(text)), Contains("reducible"));
    }
}

TEST_CASE("the irreducible polynomials are as many as Gauss's formula says") {
    const std::vector<int> expected{1, 2, 3, 6, 9, 18, 30, 56, 99, 186, 335};
    for (int m = 2; m <= 12; ++m) {
        int count = 0;
        for (std::uint64_t value = 1U << m; value < 2U << m; ++value) {
            count += is_irreducible(Modulus::from_bits(Bits(m + 1, value))) ? 1 : 0;
        }
        CHECK(count == expected[m - 2]);
    }
}

TEST_CASE("the default modulus has the lowest weight and then the lowest value") {
    for (const char* text : {"2,1,0", "8,4,3,1,0", "64,4,3,1,0", "128,7,2,1,0", "233,74,0",
                             "239,36,0", "571,10,5,2,0", "1223,255,0", "4096,27,15,1,0"}) {
        CHECK(default_modulus(parse_modulus(text).degree()).to_string() == text);
    }
    CHECK_THROWS_AS(default_modulus(1), BadInput);
    CHECK_THROWS_AS(default_modulus(4097), BadInput);
}

TEST_CASE("the NIST fields have the known types and complexities") {
    for (const auto& [m, type, complexity] : {std::tuple{163, 4, 645},
                                              {233, 2, 465},
                                              {283, 6, 1677},
                                              {409, 4, 1629},
                                              {571, 10, 5637}}) {
        CHECK(smallest_basis_type(m) == type);
        CHECK(NormalBasis(m, type).complexity() == complexity);
    }
    CHECK_THROWS_WITH(NormalField(8, 2), Contains("any type"));
    CHECK_THROWS_WITH(NormalField(163, 2), Contains("are 4, "));
    CHECK_THROWS_AS(smallest_basis_type(16), Infeasible);
}

TEST_CASE("the multiplication matrix agrees with the Gauss periods for every small basis") {
    std::mt19937_64 random(3);
    for (int m = 2; m <= 40; ++m) {
        for (const int type : normal_basis_types(m)) {
            const NormalBasis basis(m, type);
            const Bits a = Bits::random(m, random);
            const Bits b = Bits::random(m, random);
            Bits expected(m);
            for (int i = 0; i < m; ++i) {
                for (const int j : basis.rows[i]) expected ^= a.rotated(-i) & b.rotated(-j);
            }
            INFO(m << " " << type);
            const NormalField field(m, type);
            REQUIRE(field.multiply(a, b) == expected);
            REQUIRE(field.multiply(a, a) == field.square(a));
        }
    }
}
