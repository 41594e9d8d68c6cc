#include <algorithm>

#include "arch/curve_parameters.hpp"
#include "arith/basis_conversion.hpp"
#include "base/errors.hpp"
#include "models/operation.hpp"

// k·P on a binary curve. The scalar is an unsigned integer of m bits, and infinity has x = y = 0.
// Users give and get points in the curve's basis, whatever that of the datapath.
// With x alone, the result is 0 for infinity, and for an x that no point of the curve has.

namespace gfsim::models {
namespace {

using arith::Point;

Point point_of(const Values& inputs) {
    return {inputs.at("px"), inputs.at("py")};
}

Values inputs_of(const Bits& scalar, const Point& point) {
    return {{"k", scalar}, {"px", point.x}, {"py", point.y}};
}

Bits plus_two(Bits number) {
    for (int bit = 1; bit < number.width(); ++bit) {
        number.flip(bit);
        if (number[bit]) break;
    }
    return number;
}

Point base_point(const arith::Curve& curve, const arith::NamedCurve* named) {
    Generator generator;
    return named != nullptr ? named->generator : curve.random_point(generator);
}

/// Double-and-add is fastest for 0 and 1, and slowest for all ones. The scalars n - 1, n and n + 2
/// end in -P, in Q = -P and in Q = P.
std::vector<Values> special_cases(const arith::Curve& curve, const arith::NamedCurve* named) {
    const int m = curve.field().degree();
    const Point base = base_point(curve, named);
    const Point of_order_two{Bits(m), curve.field().square_root(curve.b())};
    std::vector<Values> cases{inputs_of(Bits(m), base), inputs_of(Bits(m, 1), base),
                              inputs_of(Bits::ones(m), base), inputs_of(Bits(m, 3), of_order_two)};
    if (named == nullptr) return cases;
    const Bits& n = named->order;
    for (const Bits& scalar : {n ^ Bits(m, 1), n, plus_two(n)}) {
        cases.push_back(inputs_of(scalar, base));
    }
    return cases;
}

using Conversion = std::function<Bits(const Bits&)>;

/// For one port: the scalar and the flag are no field elements.
auto of_coordinates(const Conversion& convert) {
    return [=](const std::string& port, const Bits& value) {
        return port == "k" || port == "infinity" ? value : convert(value);
    };
}

auto of_all_coordinates(const Conversion& convert) {
    return [convert = of_coordinates(convert)](Values values) {
        for (auto& [port, value] : values) value = convert(port, value);
        return values;
    };
}

/// From a reference in the polynomial basis, one for the bases of the user and of the datapath.
Reference in_designs_bases(const arch::Params& params, const Reference& polynomial) {
    const arch::CurveNotation notation(params);
    const auto read = of_all_coordinates([=](const Bits& x) { return notation.read(x); });
    const auto write = of_all_coordinates([=](const Bits& x) { return notation.write(x); });
    Reference reference = polynomial;
    reference.compute = [=, compute = polynomial.compute](const Values& in) {
        return write(compute(read(in)));
    };
    reference.require_valid = [=, require = polynomial.require_valid](const Values& in) {
        require(read(in));
    };
    reference.default_inputs = write(polynomial.default_inputs);
    reference.random_inputs = [=, draw = polynomial.random_inputs](Generator& generator) {
        return write(draw(generator));
    };
    reference.edge_cases = [=, list = polynomial.edge_cases] {
        std::vector<Values> cases = list();
        std::ranges::transform(cases, cases.begin(), write);
        return cases;
    };

    std::shared_ptr<const arith::BasisConversion> normal;
    if (params.basis() == arch::Basis::normal)
        normal = std::make_shared<arith::BasisConversion>(params.modulus(), params.integer("T"));
    reference.to_datapath = of_coordinates([=](const Bits& x) {
        return normal ? normal->to_normal(notation.read(x)) : notation.read(x);
    });
    reference.from_datapath = of_coordinates(
        [=](const Bits& x) { return notation.write(normal ? normal->to_polynomial(x) : x); });
    return reference;
}

Reference scalar_multiple(const arch::Params& params) {
    const int m = params.integer("m");
    const arith::Curve curve = arch::curve_of(params);
    const arith::NamedCurve* named = arch::named_curve_of(params);
    const Point base = base_point(curve, named);
    const Reference reference{
        .compute = [curve](const Values& in) -> Values {
            const Point q = curve.multiply(in.at("k"), point_of(in));
            return {{"x", q.x}, {"y", q.y}, {"infinity", Bits(1, q.infinity ? 1 : 0)}};
        },
        .widths = {{"infinity", 1}},
        .require_valid =
            [curve](const Values& in) { curve.require_point(point_of(in), "(px, py)"); },
        .default_inputs = {{"px", base.x}, {"py", base.y}},
        .random_inputs =
            [curve, m](Generator& generator) {
                const Bits scalar = random_scalar(m, generator);
                return inputs_of(scalar, curve.random_point(generator));
            },
        .edge_cases = [curve, named] { return special_cases(curve, named); },
        // In affine coordinates, each bit can take two inversions of some 25 products each.
        .max_latency_cycles = latency_bound(m, 64 * (m + 1))};
    return in_designs_bases(params, reference);
}

/// The scalars 1, n - 1 and n, or on a custom curve 1, 2 and 0; and an x of the twist.
std::vector<Values> special_x_cases(const arith::Curve& curve, const arith::NamedCurve* named) {
    const int m = curve.field().degree();
    const Bits x = base_point(curve, named).x;
    const Bits order = named != nullptr ? named->order : Bits(m);
    std::vector<Values> cases{{{"k", Bits(m, 1)}, {"px", x}},
                              {{"k", order ^ Bits(m, named != nullptr ? 1 : 2)}, {"px", x}},
                              {{"k", order}, {"px", x}}};
    constexpr int attempts = 64;
    Generator generator;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const Bits foreign = Bits::random(m, generator);
        if (curve.point_at(foreign)) continue;
        cases.push_back({{"k", Bits::ones(m)}, {"px", foreign}});
        break;
    }
    return cases;
}

Reference x_of_multiple(const arch::Params& params) {
    const int m = params.integer("m");
    const arith::Curve curve = arch::curve_of(params);
    const arith::NamedCurve* named = arch::named_curve_of(params);
    const Reference reference{
        .compute = [curve, m](const Values& in) -> Values {
            const std::optional<Point> point = curve.point_at(in.at("px"));
            return {{"x", point ? curve.multiply(in.at("k"), *point).x : Bits(m)}};
        },
        .require_valid =
            [curve](const Values& in) {
                const std::optional<Point> point = curve.point_at(in.at("px"));
                if (!point) {
                    throw BadInput(
                        "px is not on the curve y^2 + xy = x^3 + ax^2 + b: no point has that x");
                }
                if (curve.multiply(in.at("k"), *point).infinity) {
                    throw BadInput(
                        "k is a multiple of the point's order, so the result is the point at "
                        "infinity, which has no x");
                }
            },
        .default_inputs = {{"px", base_point(curve, named).x}},
        .random_inputs = [curve, m](Generator& generator) -> Values {
            const Bits scalar = random_scalar(m, generator);
            return {{"k", scalar}, {"px", curve.random_point(generator).x}};
        },
        .edge_cases = [curve, named] { return special_x_cases(curve, named); },
        .max_latency_cycles = latency_bound(m, 64 * (m + 1))};
    return in_designs_bases(params, reference);
}

const OperationRegistration x_only({
    .name = "scalar_mul_x",
    .inputs = {"k", "px"},
    .outputs = {"x"},
    .reference = x_of_multiple,
    .default_vectors = 2,
    .secret_inputs = {"k"},
});

const OperationRegistration registration({
    .name = "scalar_mul",
    .inputs = {"k", "px", "py"},
    .outputs = {"x", "y", "infinity"},
    .reference = scalar_multiple,
    .default_vectors = 2,
    .secret_inputs = {"k"},
});

}  // namespace
}  // namespace gfsim::models
