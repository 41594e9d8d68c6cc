#include "arch/recursive/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace gfsim::arch::recursive {
namespace {

using namespace circuit;

Polynomial follow(const Plan& plan, const Polynomial& operands) {
    if (plan.rule == nullptr) return schoolbook(operands);
    auto next = plan.products.begin();
    return plan.rule
        ->apply(operands, plan.h, [&](const Polynomial& p) { return follow(**next++, p); })
        .part(0, 2 * operands.size() - 1);
}

/// One line for each different product, after those of its parts. Plans of one size differ by
/// primes.
class Outline {
public:
    std::string name_of(const Plan& plan) {
        if (const auto known = names_.find(&plan); known != names_.end()) return known->second;
        std::map<std::pair<Size, std::string>, int, std::greater<>> counts;
        for (const PlanPtr& product : plan.products) ++counts[{product->size, name_of(*product)}];
        std::vector<std::string> terms;
        terms.reserve(counts.size());
        for (const auto& [product, count] : counts)
            terms.push_back(count == 1 ? product.second
                                       : fmt::format("{} {}", count, product.second));
        const std::string method = plan.rule == nullptr ? "schoolbook"
                                                        : fmt::format("{} of {}", plan.rule->name,
                                                                      fmt::join(terms, " + "));

        std::vector<std::string>& methods = methods_[plan.size];
        const auto primes = std::ranges::find(methods, method) - methods.begin();
        if (primes == std::ssize(methods)) methods.push_back(method);
        return names_[&plan] = name(plan.size, primes);
    }

    /// The largest first.
    std::vector<std::string> lines() const {
        std::vector<std::string> all;
        for (const auto& [size, methods] : methods_) {
            for (std::size_t primes = 0; primes < methods.size(); ++primes)
                all.push_back(name(size, primes) + ": " + methods[primes]);
        }
        return all;
    }

private:
    static std::string name(Size size, std::size_t primes) {
        return fmt::format("{}{}({})", size.is_over_gf4 ? "M4" : "M", std::string(primes, '\''),
                           size.coefficients);
    }

    std::map<const Plan*, std::string> names_;
    std::map<Size, std::vector<std::string>, std::greater<>> methods_;
};

}  // namespace

std::vector<std::string> outline_of(const Plan& plan) {
    Outline outline;
    outline.name_of(plan);
    return outline.lines();
}

Network gates_of(const Plan& plan) {
    const int n = plan.size.coefficients;
    Network gates{2 * n};
    GateBuilder builder(gates.first_gate(), 0);
    builder.begin_node(0, Role::core);
    Polynomial operands{&builder, {Polynomial::Plane(n), Polynomial::Plane(n)}};
    std::iota(operands.planes[0].begin(), operands.planes[0].end(), first_input_net);
    std::iota(operands.planes[1].begin(), operands.planes[1].end(), first_input_net + n);
    gates.outputs = follow(plan, operands).planes[0];
    gates.gates = builder.take_gates();
    return trimmed(std::move(gates));
}

}  // namespace gfsim::arch::recursive
