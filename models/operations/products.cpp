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

const OperationRegistration mul({"mul", {"a", "b"}, {"result"}, product});
const OperationRegistration spb_mul({"spb_mul", {"a", "b"}, {"result"}, shifted_product});
const OperationRegistration double_mul({"double_mul", {"a", "b", "c"}, {"result"}, double_product});
const OperationRegistration sqr({"sqr", {"a"}, {"result"}, square});

}  // namespace
}  // namespace gfsim::models
