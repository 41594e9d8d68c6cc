// Counts, depths and latencies of the hybrid, serial and bit-parallel designs, against the papers.

#include <catch2/catch.hpp>

#include "arch/blocks/karatsuba.hpp"
#include "arch/blocks/toeplitz.hpp"
#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;
using arch::KaratsubaVariant;
using Catch::Contains;
using test::measure;
using test::Measured;

namespace {

/// The cost of a function of two words, with nothing around it.
template <typename Product>
circuit::Cost bare_cost(int left_width, int right_width, const Product& product) {
    circuit::Builder c("bare");
    const circuit::Word left = c.input("left", left_width);
    c.output("product", product(left, c.input("right", right_width)));
    return circuit::measure_cost(
        circuit::LoweredCircuit(circuit::Circuit(circuit::share(c.finish()))), {});
}

circuit::Cost karatsuba_cost(int n, KaratsubaVariant variant, int cutoff) {
    return bare_cost(n, n, [&](circuit::Word a, circuit::Word b) {
        return arch::karatsuba_product(a, b, variant, cutoff);
    });
}

circuit::Cost toeplitz_cost(int n, int split, int cutoff) {
    return bare_cost(2 * n - 1, n, [&](circuit::Word t, circuit::Word v) {
        return arch::split_toeplitz_product(t, v, split, cutoff);
    });
}

int power(int base, int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

struct Limit {
    int and_gates;
    int xor_gates;
    int xor_levels;
};

void check_within(const Measured& design, const Limit& limit) {
    CHECK(design.core_gates.and_gates <= limit.and_gates);
    CHECK(design.core_gates.xor_gates <= limit.xor_gates);
    CHECK(design.core_and_levels + design.core_xor_levels <= 1 + limit.xor_levels);
}

}  // namespace

TEST_CASE("both hybrid multipliers at m=233 have the sizes of Choi et al.") {
    // The paper prints the counts of d=58 for d=59 in three cells.
    const auto [d, clocks, and_gates, pb_xor, onb_xor] =
        GENERATE(table<int, int, int, int, int>({{58, 5, 13514, 13629, 26970},
                                                 {59, 4, 13747, 13864, 27435},
                                                 {117, 2, 27261, 27494, 54405},
                                                 {233, 1, 54289, 54754, 108345}}));
    CAPTURE(d);
    const Measured pb = measure("pb-hybrid", 233, d);
    CHECK(pb.latency == clocks);
    CHECK(pb.core_gates.and_gates == and_gates);
    CHECK(pb.core_gates.xor_gates == pb_xor);
    const Measured onb = measure("onb2-hybrid", 233, d);
    CHECK(onb.latency == clocks);
    CHECK(onb.core_gates.and_gates == and_gates);
    CHECK(onb.core_gates.xor_gates == onb_xor);
    CHECK(onb.core_and_levels == 1);
    CHECK(onb.core_xor_levels == 9);
}

TEST_CASE("storing its rows leaves the hybrid multiplier one gate and one tree deep") {
    const auto [m, terms] = GENERATE(table<int, int>({{233, 3}, {163, 5}, {571, 5}}));
    for (const int d : {1, 8, 59, 117}) {
        CAPTURE(m, d);
        const Measured hybrid = measure("pb-hybrid", m, d);
        CHECK(hybrid.core_gates.xor_gates == d * m + (terms - 2) * (2 * d - 1));
        CHECK(hybrid.core_gates.flip_flops == 2 * m + d * ceil_div(m, d) + (terms - 2) * (d - 1));
        CHECK(hybrid.core_and_levels + hybrid.core_xor_levels == 1 + ceil_log2(d + 1));
    }
}

TEST_CASE("a field without a basis of type II is refused, with what would work") {
    CHECK_THROWS_AS(measure("onb2-hybrid", 163), Infeasible);
    CHECK_THROWS_WITH(measure("onb2-hybrid", 163),
                      Contains("m=158 or m=173") && Contains("gnb-massey-omura with T=4"));
    CHECK_THROWS_WITH(measure("onb2-hybrid", 128), Contains("pb-hybrid"));
    CHECK_THROWS_WITH(measure("onb2-hybrid", 18, {{"T", "1"}}), Contains("T=2 would do"));
}

TEST_CASE("the Massey-Omura and hybrid-double multipliers follow their formulas") {
    const auto [m, type] = GENERATE(table<int, int>({{5, 2}, {12, 3}, {163, 4}}));
    const int complexity = arith::NormalBasis(m, type).complexity();
    const arch::Settings basis{{"T", std::to_string(type)}};
    for (const int d : {1, 2, m - 1, m}) {
        CAPTURE(m, d);
        const int q = ceil_div(m, d);
        const Measured serial = measure("gnb-massey-omura", m, d, basis);
        CHECK(serial.latency == q);
        CHECK(serial.core_gates.and_gates == d * m);
        CHECK(serial.core_gates.xor_gates == d * (complexity - 1));
        CHECK(serial.core_gates.flip_flops == 3 * m);
        const Measured both = measure("gnb-hybrid-double", m, d, basis);
        CHECK(both.latency == q + 1);
        CHECK(both.core_gates.and_gates == 2 * d * m);
        CHECK(both.core_gates.xor_gates == d * (2 * complexity - 1));
        CHECK(both.core_gates.flip_flops == 4 * m + d);
        CHECK(both.mask_gates() == q * d - m);
    }
}

TEST_CASE("the squarers of the NIST fields") {
    const auto [m, xor_gates, levels] = GENERATE(table<int, int, int>(
        {{163, 252, 3}, {233, 153, 1}, {283, 440, 3}, {409, 247, 2}, {571, 867, 2}}));
    const Measured squarer = measure("pb-squarer", m);
    CHECK(squarer.latency == 1);
    CHECK(squarer.core_gates.and_gates == 0);
    CHECK(squarer.core_gates.xor_gates == xor_gates);
    CHECK(squarer.core_xor_levels == levels);
}

TEST_CASE("Mastrovito's multiplier for a trinomial has m² AND and m² - 1 XOR gates") {
    const Measured matrix = measure("pb-mastrovito", 233);
    CHECK(matrix.latency == 1);
    CHECK(matrix.core_gates.and_gates == 54289);
    CHECK(matrix.core_gates.xor_gates == 54288);
    CHECK(matrix.core_xor_levels == 10);
}

TEST_CASE("the unreduced Karatsuba block has Bernstein's totals of AND and XOR gates") {
    const auto [n, to_one_bit, plain, refined] = GENERATE(table<int, int, int, int>(
        {{64, 4593, 3945, 3725}, {128, 14287, 12343, 11620}, {256, 43881, 38049, 35753}}));
    CHECK(karatsuba_cost(n, KaratsubaVariant::plain, 1).gates.total() == to_one_bit);
    CHECK(karatsuba_cost(n, KaratsubaVariant::plain, 4).gates.total() == plain);
    CHECK(karatsuba_cost(n, KaratsubaVariant::even_odd, 4).gates.total() == plain);
    CHECK(karatsuba_cost(n, KaratsubaVariant::refined, 4).gates.total() == refined);
}

TEST_CASE("the split Toeplitz products follow their recurrences") {
    const int levels = GENERATE(0, 1, 2, 4);
    const int leaf = GENERATE(1, 2, 4);
    CAPTURE(levels, leaf);
    const int halved = leaf * power(2, levels);
    const circuit::Cost two = toeplitz_cost(halved, 2, leaf);
    CHECK(two.gates.and_gates == power(3, levels) * leaf * leaf);
    CHECK(2 * two.gates.xor_gates ==
          power(3, levels) * (2 * leaf * leaf + 10 * leaf - 1) - 12 * halved + 1);
    CHECK(two.core_xor_levels == 2 * levels + ceil_log2(leaf));

    const int in_thirds = leaf * power(3, levels);
    const circuit::Cost three = toeplitz_cost(in_thirds, 3, leaf);
    CHECK(three.gates.and_gates == power(6, levels) * leaf * leaf);
    CHECK(5 * three.gates.xor_gates ==
          power(6, levels) * (5 * leaf * leaf + 20 * leaf - 1) - 25 * in_thirds + 1);
    CHECK(three.core_xor_levels == 3 * levels + ceil_log2(leaf));
}

TEST_CASE("the subquadratic multipliers at m=233 are no larger than padding by one gives") {
    const auto [cutoff, toeplitz, plain, even_odd] =
        GENERATE(table<std::string, Limit, Limit, Limit>({
            {"233", Limit{54289, 54288, 9}, Limit{54289, 54288, 10}, Limit{54289, 54288, 10}},
            {"30", Limit{23520, 26254, 12}, Limit{23543, 26828, 16}, Limit{23172, 26458, 13}},
            {"8", Limit{14048, 21511, 14}, Limit{14178, 23137, 20}, Limit{13705, 22595, 15}},
            {"4", Limit{10912, 22616, 15}, Limit{11042, 24998, 22}, Limit{10831, 24648, 16}},
            {"1", Limit{6343, 32590, 17}, Limit{6452, 36008, 23}, Limit{6442, 35702, 18}},
        }));
    CAPTURE(cutoff);
    check_within(measure("pb-karatsuba", 233, {{"cutoff", cutoff}}), plain);
    check_within(measure("pb-karatsuba", 233, {{"cutoff", cutoff}, {"variant", "refined"}}), plain);
    check_within(measure("pb-karatsuba", 233, {{"cutoff", cutoff}, {"variant", "even-odd"}}),
                 even_odd);
    check_within(measure("pb-toeplitz", 233, {{"cutoff", cutoff}, {"shift", "74"}}), toeplitz);
    // In the ordinary basis, 73 diagonals are sums of three bits.
    check_within(measure("pb-toeplitz", 233, {{"cutoff", cutoff}}),
                 {toeplitz.and_gates, toeplitz.xor_gates, toeplitz.xor_levels + 1});
}

TEST_CASE("the 3-way split at m=233, in both bases") {
    const std::string shift = GENERATE("0", "74");
    check_within(measure("pb-toeplitz", 233, {{"split", "3"}, {"cutoff", "9"}, {"shift", shift}}),
                 {16830, 23248, 14});
}

TEST_CASE("for a pentanomial, the change of coordinates takes a few gates each way") {
    const auto [m, change] = GENERATE(table<int, int>({{163, 4}, {283, 7}}));
    const Measured matrix = measure("pb-toeplitz", m, {{"cutoff", "4096"}});
    CHECK(matrix.core_gates.xor_gates == m * (m - 1) + 3 * (m - 1) + 2 * change);
}

TEST_CASE("a Toeplitz multiplier takes any shift below m, for any modulus") {
    const std::string modulus = GENERATE("7,6,0", "8,4,3,1,0", "10,9,8,7,6,5,4,3,2,1,0");
    const int m = std::stoi(modulus);
    models::Generator generator(1);
    for (int shift = 0; shift < m; ++shift) {
        const arch::Design design = arch::resolve(
            "pb-toeplitz", {{"poly", modulus}, {"cutoff", "2"}, {"shift", std::to_string(shift)}});
        CAPTURE(design.to_string());
        CHECK(design.operation() == (shift == 0 ? "mul" : "spb_mul"));
        const models::Reference reference = models::reference_for(design);
        models::Core core(design);
        for (int trial = 0; trial < 8; ++trial) {
            const models::Values inputs = reference.random_inputs(generator);
            CHECK(core.run(inputs, 1).outputs == reference.compute(inputs));
        }
    }
    CHECK_THROWS_WITH(measure("pb-toeplitz", m, {{"shift", std::to_string(m)}}),
                      Contains("at most m - 1"));
}

TEST_CASE("a cut-off of 1 at m=571 is right, and is described in a few hundred operations") {
    using Choice = std::array<std::string, 3>;
    const auto [name, key, value] = GENERATE(
        Choice{"pb-karatsuba", "variant", "plain"}, Choice{"pb-karatsuba", "variant", "refined"},
        Choice{"pb-karatsuba", "variant", "even-odd"}, Choice{"pb-toeplitz", "split", "2"},
        Choice{"pb-toeplitz", "split", "3"});
    const arch::Design design = arch::resolve(name, {{"m", "571"}, {"cutoff", "1"}, {key, value}});
    CAPTURE(design.to_string());
    const models::Reference reference = models::reference_for(design);
    models::Generator generator(1);
    const models::Values inputs = reference.random_inputs(generator);
    models::Core core(design);
    CHECK(core.run(inputs, 1).outputs == reference.compute(inputs));
    CHECK(core.circuit().signal_count() < 500);
}
