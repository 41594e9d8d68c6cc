#include "arch/curve_parameters.hpp"

#include <fmt/core.h>

#include "arith/normal_basis.hpp"
#include "arith/polynomial_field.hpp"
#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

constexpr const char* custom = "custom";

Parameter curve_name() {
    std::vector<std::string> names = arith::curve_names();
    names.emplace_back(custom);
    Parameter curve = choice(
        "curve", "a curve of NIST, SEC 2 or X9.62, or custom for y^2 + xy = x^3 + ax^2 + b", names);
    curve.follows_from = {"curve", "m", "poly"};
    curve.required_text =
        "a curve is required: a name such as curve=B-163, or m with curve.a and curve.b";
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

bool is_custom(const Params& p) {
    return named_curve_of(p) == nullptr;
}

bool is_given_in_normal_basis(const Params& p) {
    return p.has("curve.basis") && p.text("curve.basis") != "pb";
}

Parameter curve_basis() {
    return choice("curve.basis",
                  "of the coefficients and the points; gnb-reversed has beta in the highest bit",
                  {"pb", "gnb", "gnb-reversed"})
        .optional("pb")
        .defining_function()
        .only_when("curve=custom", is_custom);
}

Parameter curve_basis_type() {
    return integer("curve.T", "type of that normal basis", 1, arith::max_basis_type)
        .defining_function()
        .by_default("T, or the smallest",
                    [](const Params& p) {
                        return p.has("T") ? p.integer("T")
                                          : arith::smallest_basis_type(p.integer("m"));
                    })
        .only_when("curve.basis is gnb or gnb-reversed", is_given_in_normal_basis)
        .checked_by([](const Params& p) {
            arith::require_normal_basis(p.integer("m"), p.integer("curve.T"));
        });
}

Parameter coefficient(const std::string& name, const std::string& help) {
    return element(name, help)
        .defining_function()
        .by_default("the field's 1",
                    [](const Params& p) {
                        return is_given_in_normal_basis(p) ? Bits::ones(p.integer("m")).to_hex()
                                                           : "0x1";
                    })
        .only_when("curve=custom", is_custom)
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
    return {curve_name(),
            fixed_by_curve(
                field_degree(),
                [](const arith::NamedCurve& curve) { return Value(curve.modulus.degree()); }),
            fixed_by_curve(modulus(),
                           [](const arith::NamedCurve& curve) { return Value(curve.modulus); }),
            curve_basis(),
            curve_basis_type(),
            coefficient("curve.a", "the coefficient of x^2, in curve.basis"),
            coefficient("curve.b", "the constant, in curve.basis").checked_by(require_smooth)};
}

std::vector<Parameter> curve_parameters_in_any_basis(const std::vector<Parameter>& own) {
    std::vector<Parameter> all = curve_parameters();
    all.push_back(
        choice("basis", "of the datapath: polynomial or Gaussian normal", {"pb", "gnb"})
            .by_default("pb, or gnb for a curve that is given in it", [](const Params& p) {
                return std::string(is_given_in_normal_basis(p) ? "gnb" : "pb");
            }));
    all.push_back(
        basis_type()
            .by_default("curve.T, or the smallest",
                        [](const Params& p) {
                            return p.has("curve.T") ? p.integer("curve.T")
                                                    : arith::smallest_basis_type(p.integer("m"));
                        })
            .only_when("basis=gnb", [](const Params& p) { return p.text("basis") == "gnb"; }));
    all.insert(all.end(), own.begin(), own.end());
    return all;
}

const arith::NamedCurve* named_curve_of(const Params& params) {
    const std::string& name = params.text("curve");
    return name == custom ? nullptr : &arith::named_curve(name);
}

CurveNotation::CurveNotation(const Params& params) {
    if (!is_given_in_normal_basis(params)) return;
    conversion_ =
        std::make_shared<arith::BasisConversion>(params.modulus(), params.integer("curve.T"));
    is_reversed_ = params.text("curve.basis") == "gnb-reversed";
}

Bits CurveNotation::read(const Bits& written) const {
    return is_polynomial() ? written : conversion_->to_polynomial(in_order(written));
}

Bits CurveNotation::write(const Bits& element) const {
    return is_polynomial() ? element : in_order(conversion_->to_normal(element));
}

Bits CurveNotation::in_order(const Bits& coordinates) const {
    if (!is_reversed_) return coordinates;
    const int m = coordinates.width();
    Bits reversed(m);
    for (int i = 0; i < m; ++i) reversed.set(i, coordinates[m - 1 - i]);
    return reversed;
}

arith::Curve curve_of(const Params& params) {
    if (const arith::NamedCurve* named = named_curve_of(params)) return named->curve();
    const CurveNotation notation(params);
    const auto coefficient_of = [&](const char* name) {
        return notation.read(Bits::from_hex(params.text(name), params.integer("m")));
    };
    return {std::make_shared<arith::PolynomialField>(params.modulus()), coefficient_of("curve.a"),
            coefficient_of("curve.b")};
}

}  // namespace gfsim::arch
