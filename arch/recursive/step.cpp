#include "arch/recursive/step.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace gfsim::arch::recursive {
namespace {

using namespace circuit;

int most(const Polynomial::Plane& nets, const std::vector<int>& by_net) {
    return by_net[std::ranges::max(nets, {}, [&](Net net) { return by_net[net]; })];
}

class Trial {
public:
    Trial(const Rule& rule, Size size, int h)
        : step_{&rule, h, {inputs_needed(size)}}, builder_(step_.gates.first_gate(), 0) {
        const Polynomial operands = new_inputs(size.is_over_gf4 ? 4 : 2, size.coefficients);
        first_product_ = next_input_;
        const Polynomial result =
            rule.apply(operands, h, [&](const Polynomial& p) { return stand_in(p); });
        step_.gates.gates = builder_.take_gates();
        step_.gates.outputs = result.part(0, 2 * size.coefficients - 1).nets();
        count_operand_sums();
        step_.gates = trimmed(std::move(step_.gates));
        count_the_rest();
    }

    Step take_step() { return std::move(step_); }

private:
    /// For the operands, and the products of any rule.
    static int inputs_needed(Size size) {
        return (size.is_over_gf4 ? 16 : 8) * (size.coefficients + 4);
    }

    Polynomial new_inputs(std::size_t planes, int coefficients) {
        Polynomial p{&builder_, std::vector(planes, Polynomial::Plane(coefficients))};
        for (Polynomial::Plane& plane : p.planes)
            std::ranges::generate(plane, [&] { return next_input_++; });
        return p;
    }

    Polynomial stand_in(const Polynomial& operands) {
        const int n = operands.size();
        Polynomial product = new_inputs(operands.planes.size() / 2, 2 * n - 1);
        if (product.planes.size() == 1) {
            share_end(operands, 0, product.planes[0].front());
            if (n > 1) share_end(operands, n - 1, product.planes[0].back());
        }
        step_.products.push_back({Size::of(operands), product.nets()});
        operands_.push_back(operands.nets());
        return product;
    }

    void share_end(const Polynomial& operands, int i, Net& coefficient) {
        const auto [known, is_new] =
            ends_.try_emplace({operands.planes[0][i], operands.planes[1][i]}, coefficient);
        coefficient = known->second;
        if (!is_new) --step_.and_gates;
    }

    void count_operand_sums() {
        std::vector<int> levels(step_.gates.first_gate());
        add_levels(step_.gates.gates, levels);
        for (std::size_t i = 0; i < operands_.size(); ++i)
            step_.products[i].levels_before = most(operands_[i], levels);

        std::vector<bool> is_operand(first_product_, true);
        is_operand.resize(step_.gates.first_gate());
        for (const Gate& gate : step_.gates.gates) {
            is_operand.push_back(gate.kind == GateKind::xor2 && is_operand[gate.inputs[0]]);
            if (is_operand.back()) ++step_.operand_xors;
        }
    }

    void count_the_rest() {
        const Network& gates = step_.gates;
        std::vector<int> heights(gates.net_count());
        for (Net net = heights.size(); net-- > gates.first_gate();) {
            const Gate& gate = gates.gates[net - gates.first_gate()];
            ++(gate.kind == GateKind::and2 ? step_.and_gates : step_.product_xors);
            for (const Net input : gate.inputs)
                heights[input] = std::max(heights[input], heights[net] + 1);
        }
        for (Step::Product& product : step_.products)
            product.levels_after = most(product.coefficients, heights);
    }

    Step step_;
    GateBuilder builder_;
    Net next_input_ = first_input_net;
    Net first_product_;
    std::vector<Polynomial::Plane> operands_;
    std::map<std::pair<Net, Net>, Net> ends_;
};

}  // namespace

std::vector<Step> steps_for(Size size) {
    std::vector<Step> steps;
    for (const Rule& rule : rules()) {
        if (rule.field == (size.is_over_gf4 ? Rule::Over::gf2 : Rule::Over::gf4)) continue;
        for (const int h : rule.block_sizes(size.coefficients)) {
            Step step = Trial(rule, size, h).take_step();
            const auto is_smaller = [&](const Step::Product& product) {
                return product.size < size;
            };
            if (std::ranges::all_of(step.products, is_smaller)) steps.push_back(std::move(step));
        }
    }
    return steps;
}

}  // namespace gfsim::arch::recursive
