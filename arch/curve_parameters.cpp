#include "arch/curve_parameters.hpp"

#include <fmt/core.h>

#include "arith/polynomial_field.hpp"
#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

constexpr const char* custom = "custom";

Parameter curve_name() {
    std::vector<std::string> names;
    for (const arith::NamedCurve& curve : arith::named_curves()) names.push_back(curve.name);
    names.emplace_back(custom);
    Parameter curve =
        choice("curve", "a NIST curve, or custom for y^2 + xy = x^3 + ax^2 + b", names);
    curve.follows_from = {"curve", "m", "poly"};
    curve.required_text =
        "a curve is required: curve=K-163 to curve=B-571, or m with curve.a and curve.b";
    return std::move(curve).by_default("custom, if m or poly is given",
                                       [](const Params&) { return std::string(custom); });
}

/// The parameter, which a named curve fixes.
Parameter fixed_by_curve(Parameter parameter, Value (*value_in)(const arith::NamedCurve&)) {
    const Parameter own = parameter;
    parameter.follows_from.clear();
    const auto check = [name = parameter.name, value_in](const Params& p) {
        const arith::NamedCurve* curve = named_curve_of(p);
        if (curve == nullptr || *p.find(name) == value_in(*curve)) return;
        throw Infeasible(fmt::format("curve={} has {}={}, not {}", curve->name, name,
                                     to_text(value_in(*curve)), to_text(*p.find(name))));
    };
    const std::string text = parameter.default_text.empty()
                                 ? "the curve's"
                                 : "the curve's, or " + parameter.default_text;
    return std::move(parameter).checked_by(check).by_default(text, [=](const Params& p) {
        const arith::NamedCurve* curve = named_curve_of(p);
        return curve != nullptr ? value_in(*curve) : own.default_for(p, own.name);
    });
}

Parameter coefficient(const std::string& name, const std::string& help) {
    return element(name, help)
        .defining_function()
        .by_default(std::string("0x1"))
        .only_when("curve=custom", [](const Params& p) { return named_curve_of(p) == nullptr; })
        .checked_by([name](const Params& p) {
            if (Bits::from_hex(p.text(name)).bit_length() <= p.integer("m")) return;
            throw Infeasible(
                fmt::format("{}={} has more than m={} bits", name, p.text(name), p.integer("m")));
        });
}

void require_smooth(const Params& p) {
    if (Bits::from_hex(p.text("curve.b")).is_zero()) {
        throw BadInput("curve.b: 0 makes the curve singular");
    }
}

}  // namespace

std::vector<Parameter> curve_parameters() {
    return {
        curve_name(),
        fixed_by_curve(
            field_degree(),
            [](const arith::NamedCurve& curve) { return Value(curve.modulus.degree()); }),
        fixed_by_curve(modulus(),
                       [](const arith::NamedCurve& curve) { return Value(curve.modulus); }),
        coefficient("curve.a", "the coefficient of x^2, in the polynomial basis"),
        coefficient("curve.b", "the constant, in the polynomial basis").checked_by(require_smooth)};
}

const arith::NamedCurve* named_curve_of(const Params& params) {
    const std::string& name = params.text("curve");
    return name == custom ? nullptr : &arith::named_curve(name);
}

arith::Curve curve_of(const Params& params) {
    if (const arith::NamedCurve* named = named_curve_of(params)) return named->curve();
    const int m = params.integer("m");
    return {std::make_shared<arith::PolynomialField>(params.modulus()),
            Bits::from_hex(params.text("curve.a"), m), Bits::from_hex(params.text("curve.b"), m)};
}

}  // namespace gfsim::arch
