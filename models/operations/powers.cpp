#include "models/operation.hpp"

// a^p and a^p * b^q. An exponent is an unsigned integer of m bits, and 0^0 = 1.

namespace gfsim::models {
namespace {

struct Factor {
    std::string base;
    std::string exponent;
};

Reference product_of_powers(const std::vector<Factor>& factors, const arch::Params& params) {
    const int m = params.integer("m");
    const auto compute = [factors, field = field_of(params)](const Values& in) -> Values {
        Bits product = field->one();
        for (const auto& [base, exponent] : factors) {
            product = field->multiply(product, field->power(in.at(base), in.at(exponent)));
        }
        return {{"result", product}};
    };
    const auto random_inputs = [factors, m](Generator& generator) {
        Values inputs;
        for (const auto& [base, exponent] : factors) {
            inputs[base] = Bits::random(m, generator);
            inputs[exponent] = random_scalar(m, generator);
        }
        return inputs;
    };
    return {.compute = compute,
            .random_inputs = random_inputs,
            .max_latency_cycles = latency_bound(m, 4 * m)};
}

Reference power(const arch::Params& params) {
    return product_of_powers({{"a", "p"}}, params);
}

Reference double_power(const arch::Params& params) {
    return product_of_powers({{"a", "p"}, {"b", "q"}}, params);
}

constexpr int vectors = 2;
const OperationRegistration single_pow(
    {"pow", {"a", "p"}, {"result"}, power, vectors, /*secret_inputs=*/{"p"}});
const OperationRegistration double_pow({"double_pow",
                                        {"a", "b", "p", "q"},
                                        {"result"},
                                        double_power,
                                        vectors,
                                        /*secret_inputs=*/{"p", "q"}});

}  // namespace
}  // namespace gfsim::models
