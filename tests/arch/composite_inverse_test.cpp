#include <catch2/catch.hpp>

#include "arith/polynomial_field.hpp"
#include "tests/arch/measured.hpp"

using namespace gfsim;

TEST_CASE("the inverter through subfields is right on every input") {
    const std::string modulus = GENERATE("4,1,0", "4,3,0", "4,3,2,1,0", "8,4,3,1,0", "8,4,3,2,0",
                                         "8,7,6,5,4,2,0", "16,5,3,1,0");
    CAPTURE(modulus);
    const arch::Design design = arch::resolve("pb-composite-inverse", {{"poly", modulus}});
    const arith::PolynomialField field(design.params.modulus());
    const int m = field.degree();
    models::Core core(design);
    int wrong = 0;
    for (int value = 0; value < 1 << m; ++value) {
        const Bits a(m, value);
        const Bits inverse = core.run({{"a", a}}, 1).outputs.at("result");
        if (value == 0 ? !inverse.is_zero() : field.multiply(a, inverse) != field.one()) ++wrong;
    }
    CHECK(wrong == 0);
}

TEST_CASE("the inverter of the AES field takes 117 gates, its changes of basis included") {
    const test::Measured inverter =
        test::measure("pb-composite-inverse", 8, {{"registers", "false"}});
    CHECK(inverter.gates.and_gates == 36);
    CHECK(inverter.gates.total() == 117);
}
