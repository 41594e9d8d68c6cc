#include "models/operation.hpp"

#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "models/simulation.hpp"

using namespace gfsim;
using namespace gfsim::models;

TEST_CASE("the operations' references give known answers") {
    const auto answer = [](const std::string& op, const std::map<std::string, std::string>& typed) {
        const arch::Architecture architecture{.op = op};
        arch::Design design{&architecture};
        design.params.set("m", 8);
        design.params.set("poly", arith::parse_modulus("8,4,3,1,0"));
        design.params.set("shift", 1);
        const Reference reference = reference_for(design);
        return reference.compute(parse_inputs(find_operation(op), reference, typed))["result"]
            .to_hex();
    };
    // FIPS 197 gives 57 * 83 = c1, 57 * 13 = fe, 57 * 02 = ae, and that 53 and ca are inverses.
    CHECK(answer("mul", {{"a", "57"}, {"b", "83"}}) == "0xc1");
    CHECK(answer("spb_mul", {{"a", "57"}, {"b", "26"}}) == "0xfe");
    CHECK(answer("double_mul", {{"a", "53"}, {"b", "57"}, {"c", "ca"}}) == "0x57");
    CHECK(answer("sqr", {{"a", "10"}}) == "0x1b");
    CHECK(answer("inv", {{"a", "53"}}) == "0xca");
    CHECK(answer("pow", {{"a", "53"}, {"p", "fe"}}) == "0xca");
    CHECK(answer("pow", {{"a", "0"}, {"p", "0"}}) == "0x1");
    CHECK(answer("double_pow", {{"a", "57"}, {"b", "2"}, {"p", "1"}, {"q", "1"}}) == "0xae");
    CHECK_THROWS_MATCHES(answer("inv", {{"a", "0"}}), BadInput,
                         Catch::Message("input a: 0 has no inverse"));
}

TEST_CASE("no operand is made for which the operation has no result") {
    const arch::Architecture architecture{.op = "inv",
                                          .parameters = {arch::field_degree(), arch::basis_type()}};
    const arch::Design design = arch::resolve_leniently(architecture, {{"m", "2"}});
    std::vector<Values> cases = reference_for(design).edge_cases();
    CHECK(cases.size() == 4);
    for (const Values& inputs : random_operands(design, 50, 1)) cases.push_back(inputs);
    for (const Values& inputs : cases) CHECK_FALSE(inputs.at("a").is_zero());
}

TEST_CASE("a random scalar has full length and half weight") {
    Generator generator(1);
    for (const int width : {1, 2, 3, 64, 163}) {
        const Bits scalar = random_scalar(width, generator);
        CHECK(scalar.bit_length() == width);
        CHECK(scalar.popcount() == (width + 1) / 2);
    }
}
