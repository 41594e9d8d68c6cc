#include "arch/curve_parameters.hpp"
#include "arith/basis_conversion.hpp"
#include "models/operation.hpp"

// k·P on a binary curve. The scalar is an unsigned integer of m bits, and infinity has x = y = 0.
// Users give and get points in the polynomial basis, whatever that of the datapath.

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

void convert_points(const arch::Params& params, Reference& reference) {
    const auto conversion =
        std::make_shared<const arith::BasisConversion>(params.modulus(), params.integer("T"));
    const auto is_coordinate = [](const std::string& port) {
        return port != "k" && port != "infinity";
    };
    reference.to_datapath = [=](const std::string& port, const Bits& value) {
        return is_coordinate(port) ? conversion->to_normal(value) : value;
    };
    reference.from_datapath = [=](const std::string& port, const Bits& value) {
        return is_coordinate(port) ? conversion->to_polynomial(value) : value;
    };
}

Reference scalar_multiple(const arch::Params& params) {
    const int m = params.integer("m");
    const arith::Curve curve = arch::curve_of(params);
    const arith::NamedCurve* named = arch::named_curve_of(params);
    const Point base = base_point(curve, named);
    Reference reference{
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
    if (params.basis() == arch::Basis::normal) convert_points(params, reference);
    return reference;
}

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
