#include "arith/pairing.hpp"

#include "models/operation.hpp"

// The Tate pairing, and the sparse product in GF(2^4m) that its loop is made of.

namespace gfsim::models {
namespace {

using arith::Point;

Values coordinates(const std::string& prefix, const arith::Quartic& value) {
    Values ports;
    for (int i = 0; i < value.size(); ++i) ports[prefix + std::to_string(i)] = value[i];
    return ports;
}

Reference sparse_product(const arch::Params& params) {
    const auto compute = [extension = arith::QuarticExtension(field_of(params))](const Values& in) {
        const arith::Quartic c{in.at("c0"), in.at("c1"), in.at("c2"), in.at("c3")};
        return coordinates("o",
                           extension.multiply_sparse(c, in.at("w"), in.at("z"), in.at("e")[0]));
    };
    return {.compute = compute, .widths = {{"e", 1}}};
}

Point point_of(const Values& inputs, const std::string& name) {
    return {inputs.at(name + "x"), inputs.at(name + "y")};
}

Values inputs_of(const Point& p, const Point& q) {
    return {{"px", p.x}, {"py", p.y}, {"qx", q.x}, {"qy", q.y}};
}

Reference tate_pairing(const arch::Params& params) {
    const int m = params.integer("m");
    const arith::TatePairing tate(field_of(params), params.integer("b") == 1);
    const arith::Curve& curve = tate.curve();
    return {.compute =
                [tate](const Values& in) {
                    return coordinates("c", tate.pair(point_of(in, "p"), point_of(in, "q")));
                },
            .require_valid =
                [curve](const Values& in) {
                    curve.require_point(point_of(in, "p"), "(px, py)");
                    curve.require_point(point_of(in, "q"), "(qx, qy)");
                },
            .random_inputs =
                [curve](Generator& generator) {
                    const Point p = curve.random_point(generator);
                    return inputs_of(p, curve.random_point(generator));
                },
            .edge_cases =
                [curve] {
                    Generator generator;
                    const Point p = curve.random_point(generator);
                    return std::vector{inputs_of(p, p), inputs_of(p, curve.negate(p))};
                },
            .max_latency_cycles = latency_bound(m, m + 64) + (m + 16) * params.integer("overhead")};
}

const OperationRegistration ca(
    {"ca", {"c0", "c1", "c2", "c3", "w", "z", "e"}, {"o0", "o1", "o2", "o3"}, sparse_product});
const OperationRegistration pairing({
    .name = "pairing",
    .inputs = {"px", "py", "qx", "qy"},
    .outputs = {"c0", "c1", "c2", "c3"},
    .reference = tate_pairing,
    .default_vectors = 2,
    .secret_inputs = {"px", "py", "qx", "qy"},
});

}  // namespace
}  // namespace gfsim::models
