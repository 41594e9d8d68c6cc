#include "arith/software/software.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "arith/composite_product.hpp"
#include "arith/normal_basis.hpp"
#include "arith/software/basis_tables.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::arith;
using namespace gfsim::arith::software;
using Catch::Contains;

namespace {

Result counted(const char* algorithm, const Parameters& parameters) {
    return run(algorithm, parameters, {.timed = false});
}

std::vector<int> first_types(int m, std::size_t count) {
    std::vector<int> types = normal_basis_types(m);
    types.resize(std::min(types.size(), count));
    return types;
}

}  // namespace

TEST_CASE("the software algorithms give the known products") {
    for (const char* file : {"vectors-gnb.json", "vectors-poly.json"}) {
        const nlohmann::json vectors = test::load_data(file)["vectors"];
        for (const auto& vector : vectors) {
            if (vector["op"] != "mul" && vector["op"] != "spb_mul") continue;
            Parameters parameters{.m = vector["m"], .type = vector.value("T", 0)};
            std::vector<const char*> names{"nb-vector", "nb-efficient"};
            if (vector.contains("poly")) {
                parameters.modulus = {vector["poly"]};
                if (vector["op"] == "spb_mul") parameters.shift = vector["poly"][1];
                names = {"toeplitz"};
                if (parameters.shift == 0) names.push_back("karatsuba");
            } else if (parameters.type % 2 == 0 && parameters.m < 200) {
                names.push_back("nb-bit");
            }
            const Options options{
                .operands = {{Bits::from_hex(vector["inputs"]["a"].get<std::string>()),
                              Bits::from_hex(vector["inputs"]["b"].get<std::string>())}},
                .timed = false};
            for (const char* name : names) {
                INFO(name << vector);
                CHECK(run(name, parameters, options).product.to_hex() ==
                      vector["result"].get<std::string>());
            }
        }
    }
}

TEST_CASE("the normal-basis algorithms match the reference on every word size") {
    for (const int word_bits : {8, 16, 32, 64}) {
        for (int m = 2; m <= 135; m += m < 36 ? 1 : 3) {
            for (const int type : first_types(m, m < 36 ? 3 : 1)) {
                INFO(m << " " << type << " " << word_bits);
                const Parameters parameters{.m = m, .type = type, .word_bits = word_bits};
                REQUIRE(counted("nb-vector", parameters).matches_reference);
                REQUIRE(counted("nb-efficient", parameters).matches_reference);
                if (type % 2 == 0 && m < 20) {
                    REQUIRE(counted("nb-bit", parameters).matches_reference);
                }
            }
        }
        for (const auto& [m1, m2] : {std::pair{3, 5}, {5, 3}, {13, 23}, {7, 33}, {9, 65}}) {
            CHECK(counted("nb-composite", {.m1 = m1, .m2 = m2, .word_bits = word_bits})
                      .matches_reference);
        }
    }
}

TEST_CASE("the composite basis is that of a field") {
    std::mt19937_64 random(1);
    const NormalField first(5, 2);
    const NormalField second(3, 2);
    const Bits a = Bits::random(15, random);
    // a^(2^15 - 1), as the product of the conjugates.
    Bits norm = a;
    Bits conjugate = a;
    for (int i = 1; i < 15; ++i) {
        conjugate = composite_product(first, second, conjugate, conjugate);
        norm = composite_product(first, second, norm, conjugate);
    }
    CHECK(norm == Bits::ones(15));
}

TEST_CASE("the polynomial algorithms match the reference for any modulus, shift and word size") {
    std::mt19937_64 random(2);
    for (int m = 2; m <= 300; m += m < 70 ? 1 : 23) {
        Bits dense;
        do {
            dense = Bits::random(m + 1, random);
            dense.set(m);
        } while (!is_irreducible(Modulus::from_bits(dense)));
        for (const Modulus& modulus : {default_modulus(m), Modulus::from_bits(dense)}) {
            const Parameters parameters{.modulus = modulus,
                                        .shift = static_cast<int>(random() % m),
                                        .word_bits = 8 << random() % 4};
            INFO(modulus.to_string() << " " << parameters.shift << " " << parameters.word_bits);
            REQUIRE(counted("toeplitz", parameters).matches_reference);
            REQUIRE(counted("karatsuba", parameters).matches_reference);
        }
    }
    for (const int n : {128, 8192, max_ring_degree}) {
        const Parameters ring{.modulus = {{n, 15, 0}}, .shift = 15};
        CHECK(counted("toeplitz", ring).matches_reference);
        CHECK(counted("karatsuba", ring).matches_reference);
    }
}

TEST_CASE("the counts equal the propositions of Reyhani-Masoleh and Hasan") {
    for (const int m : {5, 33, 163, 233}) {
        const int type = smallest_basis_type(m);
        const int complexity = NormalBasis(m, type).complexity();
        const int words = (m + 15) / 16;
        const Parameters parameters{.m = m, .word_bits = 16, .rho = 3};
        CHECK(counted("nb-vector", parameters).counts.total_ops() ==
              2 * 4 * (m * type - 1) * words);
        const Counts efficient = counted("nb-efficient", parameters).counts;
        CHECK(efficient.xor_ops == (complexity + m - 2) / 2.0 * words);
        CHECK(efficient.and_ops == m * words);
        CHECK(efficient.other_ops == 3 * (complexity + 2 * m - 1) / 2.0 * words);
        const Counts bit = counted("nb-bit", parameters).counts;
        CHECK(bit.and_ops == m * (m * type - 1));
        if (m > 100) CHECK(bit.xor_ops == Approx(bit.and_ops / 4).epsilon(0.1));
    }
    // Type 1, with a parity of 5 shifts and one mask, on 6 words.
    const Result type_one = counted("nb-efficient", {.m = 178});
    CHECK(type_one.variant == "Algorithm 7a");
    CHECK(type_one.counts.and_ops == 178 * 6 + 1);
    CHECK(type_one.counts.other_ops == 4 * (3 * 178 / 2.0 - 1) * 6 + 5);
    CHECK(counted("nb-vector", {.m = 178}).counts.other_ops == 4 * (2 * 178 - 1) * 6 + 5);
}

TEST_CASE("the tables and traces are those of the paper's example") {
    const BasisTables tables(5, 2);
    CHECK(tables.u == 10);
    CHECK(tables.f == std::vector{0, 1, 3, 2, 4, 4, 2, 3, 1, 0});
    CHECK(tables.delta_w == std::vector<std::vector<int>>{{0, 3}, {3, 1}});
    const Options options{.operands = {{Bits(5, 0x0e), Bits(5, 0x15)}}, .traced = true};
    const Result result = run("nb-vector", {.m = 5}, options);
    CHECK(result.trace.size() == 10);
    CHECK(result.trace.back().elements.back().second == Bits(5, 0x0d));
    CHECK(result.host_ns > 0);
}

TEST_CASE("the software algorithms refuse what they do not take") {
    CHECK_THROWS_WITH(counted("toplitz", {.m = 8}), Contains("toeplitz"));
    CHECK_THROWS_WITH(counted("nb-bit", {.m = 4, .type = 1}), Contains("even T"));
    CHECK_THROWS_WITH(counted("nb-vector", {.m = 5, .word_bits = 24}), Contains("word is 24"));
    CHECK_THROWS_WITH(counted("nb-composite", {.m1 = 3, .m2 = 9}), Contains("coprime"));
    CHECK_THROWS_WITH(counted("karatsuba", {.modulus = {{4, 2, 0}}}), Contains("reducible"));
    CHECK_THROWS_WITH(counted("karatsuba", {.modulus = {{8192, 9, 0}}}), Contains("x^15"));
    CHECK_THROWS_WITH(counted("toeplitz", {.m = 8, .shift = 8}), Contains("shift is 8"));
    CHECK_THROWS_WITH(run("karatsuba", {.m = 8}, {.operands = {{Bits(9, 0x100), Bits(1)}}}),
                      Contains("9 bits"));
}
