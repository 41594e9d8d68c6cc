#include "base/errors.hpp"
#include "models/operation.hpp"

namespace gfsim::models {
namespace {

Reference inverse(const arch::Params& params) {
    const int m = params.integer("m");
    return {.compute = [field = field_of(params)](const Values& in) -> Values {
                const Bits& a = in.at("a");
                return {{"result", a.is_zero() ? a : field->invert(a)}};
            },
            .require_valid =
                [](const Values& in) {
                    if (in.at("a").is_zero()) throw BadInput("input a: 0 has no inverse");
                },
            // A Euclidean inverter is fastest for x.
            .edge_cases = [m]() -> std::vector<Values> {
                return {{{"a", Bits::ones(m)}},
                        {{"a", Bits(m, 1)}},
                        {{"a", Bits(m, 2)}},
                        {{"a", Bits(m, 1).rotated(-1)}}};
            },
            .max_latency_cycles = latency_bound(m, 2 * m)};
}

const OperationRegistration inv({"inv", {"a"}, {"result"}, inverse});

}  // namespace
}  // namespace gfsim::models
