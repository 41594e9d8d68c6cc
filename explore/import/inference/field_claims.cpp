#include "explore/import/inference/field_claims.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "arith/normal_basis.hpp"
#include "explore/import/fitting/baseline.hpp"

namespace gfsim::explore {
namespace {

using models::Values;

/// Asks a module for a few telling results, in one order of the bits.
class Oracle {
public:
    Oracle(const DesignFile& file, const Pinout& pinout, bool is_reflected)
        : operation_(models::find_operation(file.op)),
          m_(std::stoi(file.field.at("m"))),
          pinout_(pinout) {
        for (auto* pins : {&pinout_.operands, &pinout_.results}) {
            for (auto& [name, pin] : *pins) {
                if (pin.width() != m_)
                    throw Infeasible(fmt::format("the port for {} has {} bits, but m={}", name,
                                                 pin.width(), m_));
                if (is_reflected) std::ranges::reverse(pin.nets);
            }
        }
        random_.set(1);
    }

    /// Whether `one` is the field's 1.
    bool is_neutral(const Bits& one) {
        const std::size_t factors = operation_.inputs.size();
        if (factors == 1) return result({one}) == one;
        return result({one, random_, one}) == random_ || result({random_, one, one}) == random_;
    }

    /// From x^m, or from 1/x.
    arith::Modulus modulus() {
        Bits tail(m_ + 1);
        if (operation_.name == "inv") {
            tail = result({power(1)}).resized(m_ + 1).rotated(1);
            tail.set(0);
        } else if (operation_.name != "sqr") {
            tail = result({power(m_ - 1), power(1), power(0)}).resized(m_ + 1);
        } else if (tail = result({power((m_ + 1) / 2)}).resized(m_ + 1); m_ % 2 == 1) {
            // That is x times the tail, plus the modulus if the product reached x^m.
            const bool was_reduced = tail[0];
            for (int i = 1; was_reduced && i < m_; ++i) tail.set(i, tail[i] != tail[i - 1]);
            if (!was_reduced) tail = tail.rotated(-1);
        }
        tail.set(m_);
        return arith::Modulus::from_bits(tail);
    }

    bool agrees_with(const arch::Settings& field) {
        const Values inputs = operands({random_, random_.rotated(1), random_.rotated(2)});
        return baseline().results_for(inputs) ==
               reference_of(operation_.name, field).compute(inputs);
    }

    Bits power(int exponent) const { return Bits(m_, 1).rotated(exponent); }

private:
    Values operands(const std::vector<Bits>& values) const {
        Values inputs;
        for (const std::string& name : operation_.inputs)
            inputs.emplace(name, values[inputs.size()]);
        return inputs;
    }

    Bits result(const std::vector<Bits>& values) {
        const Values results = baseline().results_for(operands(values));
        return results.empty() ? Bits(m_) : results.begin()->second;
    }

    // The field is not known yet, so without `done` the results are taken once they settle. Those
    // that never do are taken when a product with 1 is first right.
    const Baseline& baseline() {
        if (baseline_) return *baseline_;
        Sample sample{.operands = {operands({random_, random_.rotated(1), random_.rotated(2)})},
                      .max_latency_cycles =
                          models::latency_bound(m_, operation_.name == "inv" ? 2 * m_ : 16)};
        try {
            return baseline_.emplace(pinout_, sample);
        } catch (const Infeasible&) {
            if (pinout_.done || operation_.name != "mul") throw;
        }
        const Bits full = random_ ^ (random_[m_ - 1] ? Bits(m_) : power(m_ - 1));
        sample.operands = {operands({power(0), full}), operands({full, power(0)})};
        sample.expected.assign(2, {{"result", full}});
        return baseline_.emplace(pinout_, sample);
    }

    const models::Operation& operation_;
    int m_;
    Pinout pinout_;
    models::Generator generator_;
    Bits random_ = Bits::random(m_, generator_);
    std::optional<Baseline> baseline_;
};

}  // namespace

models::Reference reference_of(const std::string& op, const arch::Settings& field) {
    const arch::Architecture claim{.name = op, .op = op, .parameters = field_parameters(op, field)};
    const arch::Design design = arch::resolve_leniently(claim, field);
    if (!design.feasible()) throw BadInput(design.infeasible_reason);
    if (!design.unused.empty())
        throw BadInput(
            fmt::format("op={} does not take {} here", op, design.unused.begin()->first));
    return models::reference_for(design);
}

std::vector<FieldClaim> field_claims(const DesignFile& file, std::optional<bool> is_reflected,
                                     const Pinout& pinout) {
    const int m = std::stoi(file.field.at("m"));
    const bool is_given = file.field.contains("poly") || file.field.contains("T");
    const bool tells_field =
        std::set<std::string>{"mul", "double_mul", "sqr", "inv"}.contains(file.op);
    std::vector<FieldClaim> claims;
    std::string failure;
    for (const bool order : {false, true}) {
        if (order != is_reflected.value_or(order)) continue;
        FieldClaim claim{file.field, order};
        if (!tells_field || is_given) claims.push_back(claim);
        if (!tells_field) continue;
        try {
            Oracle oracle(file, pinout, order);
            const bool is_polynomial = oracle.is_neutral(oracle.power(0));
            claim.is_suggested = true;
            if (is_given) {
                claims.back().is_suggested = is_polynomial;
                continue;
            }
            if (is_polynomial) {
                const arith::Modulus modulus = oracle.modulus();
                claim.field["poly"] = modulus.to_string();
                if (modulus.exponents.back() == 0 && arith::is_irreducible(modulus))
                    claims.push_back(claim);
                failure = fmt::format(
                    "it reduces by {}, which is not irreducible. Give the modulus that it is meant "
                    "for with poly=..., and 'gfsim prove' shows where it is wrong",
                    modulus.to_string());
                claim.field.erase("poly");
            }
            for (const int type : oracle.is_neutral(Bits::ones(m)) ? arith::normal_basis_types(m)
                                                                   : std::vector<int>()) {
                claim.field["T"] = std::to_string(type);
                if (!oracle.agrees_with(claim.field)) continue;
                claims.push_back(claim);
                break;
            }
        } catch (const Infeasible& error) {
            if (failure.empty()) failure = error.what();
        }
    }
    if (!claims.empty()) return claims;
    throw Infeasible(!failure.empty()
                         ? failure
                         : "its results fit no field, in either order of the bits. Give op=OP with "
                           "poly=... or T=..., and 'gfsim prove' shows where it is wrong");
}

}  // namespace gfsim::explore
