#include "arith/polynomial_field.hpp"
#include "models/operation.hpp"

namespace gfsim::models {
namespace {

Reference product(const arch::Params& params) {
    return {[field = field_of(params)](const Values& in) -> Values {
        return {{"result", field->multiply(in.at("a"), in.at("b"))}};
    }};
}

/// Bit i is the coefficient of x^(i - shift).
Reference shifted_product(const arch::Params& params) {
    return {[field = arith::PolynomialField(params.modulus()),
             shift = params.integer("shift")](const Values& in) -> Values {
        return {{"result", field.multiply_shifted(in.at("a"), in.at("b"), shift)}};
    }};
}

/// Without a modulus.
Reference polynomial_product(const arch::Params& params) {
    const int width = 2 * params.integer("m") - 1;
    return {.compute = [width](const Values& in) -> Values {
                const Bits& a = in.at("a");
                const Bits b = in.at("b").resized(width);
                Bits sum(width);
                for (int i = 0; i < a.width(); ++i) {
                    if (a[i]) sum ^= b.rotated(i);
                }
                return {{"result", sum}};
            },
            .widths = {{"result", width}}};
}

Reference double_product(const arch::Params& params) {
    return {[field = field_of(params)](const Values& in) -> Values {
        return {{"result", field->multiply(field->multiply(in.at("a"), in.at("b")), in.at("c"))}};
    }};
}

Reference square(const arch::Params& params) {
    return {[field = field_of(params)](const Values& in) -> Values {
        return {{"result", field->square(in.at("a"))}};
    }};
}

Operation one_result(std::string name, std::vector<std::string> inputs,
                     Reference (*reference)(const arch::Params&)) {
    const std::size_t factors = inputs.size();
    return {.name = std::move(name),
            .inputs = std::move(inputs),
            .outputs = {"result"},
            .reference = reference,
            .is_multilinear = factors <= 2,
            .is_product = factors >= 2};
}

const OperationRegistration mul(one_result("mul", {"a", "b"}, product));
const OperationRegistration spb_mul(one_result("spb_mul", {"a", "b"}, shifted_product));
const OperationRegistration poly_mul(one_result("poly_mul", {"a", "b"}, polynomial_product));
const OperationRegistration double_mul(one_result("double_mul", {"a", "b", "c"}, double_product));
const OperationRegistration sqr(one_result("sqr", {"a"}, square));

}  // namespace
}  // namespace gfsim::models
