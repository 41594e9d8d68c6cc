// Counts, depths and latencies of the digit-level and systolic multipliers, against the papers.

#include <catch2/catch.hpp>

#include "arch/design.hpp"
#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;
using test::measure;
using test::Measured;

TEST_CASE("DL-PIPO at m=409, d=13 has the size and depth of Azarderakhsh's") {
    const Measured pipo = measure("gnb-dl-pipo", 409, 13);
    CHECK(pipo.latency == 32);
    CHECK(pipo.core_gates.and_gates == 5317);
    CHECK(pipo.core_gates.xor_gates == 13247);
    CHECK(pipo.core_gates.flip_flops == 1227);
    CHECK(pipo.core_and_levels == 1);
    CHECK(pipo.core_xor_levels == 6);
    CHECK(pipo.mask_gates() == 409);
}

TEST_CASE("DL-PIPO follows its formulas for odd and even m") {
    const auto [m, type] =
        GENERATE(table<int, int>({{5, 2}, {12, 3}, {17, 6}, {162, 1}, {163, 4}}));
    const int complexity = arith::NormalBasis(m, type).complexity();
    for (const int d : {1, 2, 5, m - 1, m}) {
        CAPTURE(m, d);
        const Measured pipo = measure("gnb-dl-pipo", m, d, {{"T", std::to_string(type)}});
        CHECK(pipo.latency == ceil_div(m, d));
        CHECK(pipo.core_gates.and_gates == d * m);
        CHECK(pipo.core_gates.xor_gates == d * (m % 2 == 1 ? (complexity + m) / 2 : complexity));
        CHECK(pipo.mask_gates() == (m % d == 0 ? 0 : m % 2 == 1 ? m : d - m % d));
    }
}

TEST_CASE("shared pairs save XOR gates and cost no depth") {
    const auto [m, d, xor_gates] =
        GENERATE(table<int, int, int>({{409, 13, 12915}, {571, 13, 35821}, {163, 163, 49552}}));
    const Measured shared = measure("gnb-dl-pipo", m, d, {{"share", "true"}});
    CHECK(shared.core_gates.xor_gates == xor_gates);
    CHECK(shared.core_xor_levels <= measure("gnb-dl-pipo", m, d).core_xor_levels);
}

TEST_CASE("the two-dimensional array at m=409 takes 2k + n clocks") {
    const Measured paper = measure("gnb-systolic-2d", 409, 13);
    CHECK(paper.latency == 12);
    CHECK(paper.core_gates.and_gates == 85072);
    CHECK(paper.core_gates.xor_gates == 211952);
    CHECK(paper.core_gates.flip_flops == 19223);
    CHECK(paper.core_xor_levels == 6);
    CHECK(paper.mask_gates() == 6953);
    CHECK(measure("gnb-systolic-2d", 409, 16).latency == 9);
    CHECK(measure("gnb-systolic-2d", 409, 1).latency == 24);
    CHECK(measure("gnb-systolic-2d", 409, 13, {{"k", "3"}}).latency == 10);
    CHECK(measure("gnb-systolic-2d", 409, 13, {{"k", "4"}}).latency == 10);
    CHECK(measure("gnb-systolic-2d", 409, 13, {{"n", "8"}}).latency == 12);
    CHECK_THROWS_AS(measure("gnb-systolic-2d", 409, 13, {{"k", "3"}, {"n", "3"}}), Infeasible);
}

TEST_CASE("the one-dimensional array has k elements and takes k + n clocks") {
    const Measured array = measure("gnb-systolic-1d", 163, 8);
    CHECK(array.latency == 5 + 5);
    CHECK(array.core_gates.and_gates == 5 * 8 * 163);
    CHECK(array.core_gates.xor_gates == 5 * 8 * (645 + 163) / 2);
    CHECK(array.core_gates.flip_flops == (3 * 5 + 1) * 163);
}

TEST_CASE("both digit-serial structures of Shu, Kwon and Gaj follow their formulas") {
    const auto [m, terms] = GENERATE(table<int, int>({{239, 3}, {283, 5}}));
    for (const int d : {4, 8, 16, 32}) {
        CAPTURE(m, d);
        const int padded = d * ceil_div(m, d);
        const Measured rows = measure("pb-digit-serial", m, d);
        CHECK(rows.latency == ceil_div(m, d));
        CHECK(rows.core_gates.and_gates == m * d);
        CHECK(rows.core_gates.xor_gates == m * d + (terms - 2) * (2 * d - 1));
        CHECK(rows.core_gates.flip_flops == padded + 2 * m);
        const Measured sum = measure("pb-digit-serial", m, d, {{"reduce", "sum"}});
        CHECK(sum.core_gates.xor_gates == m * d + (terms - 2) * d);
        CHECK(sum.core_gates.flip_flops == padded + 2 * m + d);
        CHECK(sum.core_and_levels + sum.core_xor_levels == 1 + ceil_log2(d + 1));
        const Measured low_first = measure("pb-digit-serial", m, d, {{"order", "lsd"}});
        CHECK(low_first.core_gates.xor_gates == m * d + (terms - 2) * d);
    }
}

TEST_CASE("a design of more than 10^8 gates is refused before it is lowered") {
    CHECK_THROWS_WITH(
        arch::build(arch::resolve("gnb-systolic-2d", {{"m", "571"}, {"d", "571"}, {"k", "8"}})),
        Catch::Contains("10^8 gates"));
}

TEST_CASE("an array with more elements in a row than the field has bits is refused at once") {
    CHECK_THROWS_WITH(arch::resolve("gnb-systolic-2d", {{"m", "2"}, {"k", "4096"}}),
                      Catch::Contains("k can be at most m"));
}
