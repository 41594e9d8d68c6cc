#include <catch2/catch.hpp>

#include "arch/recursive/reduction.hpp"
#include "arch/recursive/step.hpp"
#include "circuit/operations.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;
using namespace gfsim::arch::recursive;
using circuit::Net;
using test::measure;

namespace {

std::int64_t core_gates(const test::Measured& design) {
    return design.core_gates.and_gates + design.core_gates.xor_gates;
}

int core_levels(const test::Measured& design) {
    return design.core_and_levels + design.core_xor_levels;
}

/// The XOR gates around the products of the rule, on blocks of h coefficients.
std::int64_t sums_of(const std::string& rule, Size size, int h) {
    for (const Step& step : steps_for(size)) {
        if (step.rule->name == rule && step.h == h) return step.operand_xors + step.product_xors;
    }
    return -1;
}

Polynomial plain_product(const Polynomial& operands) {
    if (operands.planes.size() == 2) return schoolbook(operands);
    const auto of = [&](int a, int b) {
        return schoolbook({operands.gates, {operands.planes[a], operands.planes[b]}});
    };
    return over_gf4(of(0, 1) + of(2, 3), of(0, 3) + of(2, 1) + of(2, 3));
}

}  // namespace

TEST_CASE("every rule gives the product at every size and split that it offers") {
    const bool is_over_gf4 = GENERATE(false, true);
    models::Generator generator(1);
    for (const Rule& rule : rules()) {
        if (rule.field == (is_over_gf4 ? Rule::Over::gf2 : Rule::Over::gf4)) continue;
        for (int n = 1; n <= 23; ++n) {
            for (const int h : rule.block_sizes(n)) {
                std::vector<std::uint64_t> values(circuit::first_input_net);
                Polynomial operands{nullptr,
                                    std::vector(is_over_gf4 ? 4 : 2, Polynomial::Plane(n))};
                for (Polynomial::Plane& plane : operands.planes) {
                    for (Net& net : plane) {
                        net = values.size();
                        values.push_back(generator());
                    }
                }
                circuit::GateBuilder gates(values.size(), 0);
                operands.gates = &gates;
                const auto got = rule.apply(operands, h, plain_product).part(0, 2 * n - 1).nets();
                const auto expected = plain_product(operands).nets();
                circuit::evaluate(gates.take_gates(), values);
                const auto value = [&](Net net) { return values[net]; };
                CAPTURE(rule.name, n, h);
                CHECK(std::ranges::equal(got, expected, {}, value, value));
            }
        }
    }
}

TEST_CASE("the rules cost what their equations say") {
    const int h = GENERATE(7, 20);
    CHECK(sums_of("K2", {2 * h}, h) == 7 * h - 3);
    CHECK(sums_of("overlap-free", {2 * h}, h) == 8 * h - 4);
    CHECK(sums_of("S7", {4 * h}, h) == 27 * h - 8);
    CHECK(sums_of("T3", {3 * h}, h) <= 35 * h - 13);
    CHECK(sums_of("K3", {3 * h}, h) == 18 * h - 6);
    CHECK(sums_of("K4", {4 * h}, h) == 34 * h - 11);
    // K5 and G3 each build one sum twice, which merging then finds.
    CHECK(sums_of("K5", {5 * h}, h) == 54 * h - 19 + 1);
    CHECK(sums_of("F3", {3 * h}, h) == 18 * h - 7);
    CHECK(sums_of("G3", {3 * h, true}, h) == 51 * h - 16 + 1);
    CHECK(sums_of("components", {h, true}, h) == 6 * h - 2);
}

TEST_CASE("a shared reduction is the remainder, in 3m or 3.5m gates for the usual pentanomials") {
    const auto [divisor, most_gates] =
        GENERATE(table<circuit::Divisor, int>({{{64, 4, 3, 1, 0}, 192},
                                               {{128, 7, 2, 1, 0}, 445},
                                               {{163, 7, 6, 3, 0}, 569},
                                               {{233, 74, 0}, 464},
                                               {{283, 12, 7, 5, 0}, 857},
                                               {{571, 10, 5, 2, 0}, 1999},
                                               {{128, 127, 126, 121, 0}, 508}}));
    CAPTURE(divisor);
    const auto gates_of = [&divisor = divisor](const auto& reduce) {
        circuit::Builder c("reduction");
        c.output("y", reduce(c.input("x", 2 * divisor.front() - 1), divisor));
        return circuit::network_of(c.finish());
    };
    const circuit::Network shared = gates_of(shared_remainder);
    const circuit::Network plain =
        gates_of([](circuit::Word x, const circuit::Divisor& f) { return remainder(x, f); });
    CHECK(shared.gates.size() <= most_gates);

    std::vector<std::uint64_t> ours(shared.first_gate());
    std::ranges::generate(ours, models::Generator(2));
    std::vector<std::uint64_t> theirs = ours;
    evaluate(shared.gates, ours);
    evaluate(plain.gates, theirs);
    CHECK(std::ranges::equal(
        shared.outputs, plain.outputs, {}, [&](Net net) { return ours[net]; },
        [&](Net net) { return theirs[net]; }));
}

TEST_CASE("pb-recursive is as small as the best circuits known from its rules") {
    CHECK(core_gates(measure("pb-recursive", 8)) <= 107);
    CHECK(core_gates(measure("pb-recursive", 128)) <= 11'931);
    CHECK(core_gates(measure("pb-recursive", 163)) <= 17'414);
    CHECK(core_gates(measure("pb-recursive", 163, {{"levels", "40"}})) <= 17'559);
    CHECK(core_gates(measure("pb-recursive", 163, {{"levels", "24"}})) <= 18'492);
}

TEST_CASE("pb-recursive keeps to every limit down to the schoolbook's depth, and refuses less") {
    const std::string poly = GENERATE("8,4,3,1,0", "33,10,0", "64,63,61,60,0",
                                      "36,35,34,33,32,31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,"
                                      "16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0");
    const std::string optimize = GENERATE("true", "false");
    const int m = std::stoi(poly);
    const auto limited = [&](int levels) {
        return measure(
            "pb-recursive", m,
            {{"poly", poly}, {"optimize", optimize}, {"levels", std::to_string(levels)}});
    };
    const int schoolbook_levels = core_levels(
        measure("pb-karatsuba", m, {{"poly", poly}, {"optimize", optimize}, {"cutoff", "64"}}));
    CAPTURE(poly, optimize);
    for (int levels = schoolbook_levels; levels < schoolbook_levels + 5; ++levels)
        CHECK(core_levels(limited(levels)) <= levels);
    CHECK_THROWS_WITH(limited(3),
                      Catch::Matches("levels=3 is too few; the least that is possible is [0-9]+"));
}

TEST_CASE("a heavier XOR gate is traded for AND gates") {
    const auto light = measure("pb-recursive", 131, {{"levels", "18"}}).core_gates;
    const auto heavy =
        measure("pb-recursive", 131, {{"levels", "18"}, {"xor_weight", "4"}}).core_gates;
    CHECK(heavy.and_gates + 4 * heavy.xor_gates < light.and_gates + 4 * light.xor_gates);
    CHECK(heavy.and_gates + heavy.xor_gates > light.and_gates + light.xor_gates);
}

TEST_CASE("the serial recursive multipliers take a clock for each product and each cut") {
    const int stages = GENERATE(1, 2, 5);
    const std::string cut = std::to_string(stages);
    CHECK(measure("pb-digit-recursive", 47, 16, {{"stages", cut}}).latency == 3 + stages - 1);
    CHECK(measure("pb-serial-karatsuba", 47, {{"stages", cut}, {"splits", "2"}}).latency ==
          9 + stages - 1);
}
