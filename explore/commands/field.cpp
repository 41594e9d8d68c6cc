#include <fmt/format.h>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/io/json_output.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

struct FieldFacts {
    arith::Modulus modulus;
    std::vector<int> types;
    std::optional<arith::NormalBasis> basis;
};

/// The parameters are parsed and checked as those of a design are.
FieldFacts facts_for(const arch::Settings& settings) {
    arch::Architecture field{.name = "field",
                             .parameters = {arch::field_degree(), arch::modulus()}};
    for (const auto& [key, value] : settings) {
        if (key == "T") {
            field.parameters.push_back(arch::basis_type());
        } else if (field.find_parameter(key) == nullptr) {
            throw BadInput("field: " + unknown_name("parameter", key, {"m", "T", "poly"}));
        }
    }
    const arch::Design design = arch::resolve_leniently(field, settings);
    if (!design.feasible()) throw Infeasible(design.infeasible_reason);
    const arch::Params& params = design.params;
    const int m = params.integer("m");
    FieldFacts facts{params.modulus(), arith::normal_basis_types(m)};
    if (!facts.types.empty()) {
        facts.basis.emplace(m, params.has("T") ? params.integer("T") : facts.types.front());
    }
    return facts;
}

std::string as_sum(const arith::Modulus& modulus) {
    std::vector<std::string> terms;
    terms.reserve(modulus.exponents.size());
    for (const int exponent : modulus.exponents) {
        terms.push_back(exponent == 0 ? "1" : exponent == 1 ? "x" : fmt::format("x^{}", exponent));
    }
    return boost::join(terms, " + ");
}

std::string facts_text(const FieldFacts& facts) {
    const int m = facts.modulus.degree();
    Table table;
    table.add({"polynomial", as_sum(facts.modulus)});
    table.add({"", "poly=" + facts.modulus.to_string()});
    if (facts.basis) {
        table.add({"normal basis", fmt::format("Gaussian, of type T={}", facts.basis->type)});
        table.add({"complexity",
                   fmt::format("{} ones in the multiplication matrix (an optimal basis has {})",
                               facts.basis->complexity(), 2 * m - 1)});
        table.add({fmt::format("types up to {}", arith::max_basis_type),
                   fmt::to_string(fmt::join(facts.types, ", "))});
    } else {
        table.add({"normal basis",
                   m % 8 == 0 ? "none: no Gaussian normal basis exists when 8 divides m"
                              : fmt::format("none of a type up to {}", arith::max_basis_type)});
    }
    return fmt::format("GF(2^{})\n{}", m, table.to_string(2));
}

Json facts_json(const FieldFacts& facts) {
    return {{"m", facts.modulus.degree()},
            {"poly", facts.modulus.exponents},
            {"T", facts.basis ? Json(facts.basis->type) : Json()},
            {"complexity", facts.basis ? Json(facts.basis->complexity()) : Json()},
            {"types", facts.types}};
}

int field(const Arguments& arguments) {
    const FieldFacts facts =
        facts_for(parse_settings(arguments.operands(1, Arguments::any_number)));
    fmt::print("{}", arguments.has("json") ? json_document(facts_json(facts)) : facts_text(facts));
    return exit_success;
}

const CommandRegistration field_command({
    .name = "field",
    .operands = "m=M [T=TYPE] [poly=POLYNOMIAL]",
    .summary = "Show a field's polynomial and its Gaussian normal bases",
    .options = {json_option()},
    .run = field,
});

}  // namespace
}  // namespace gfsim::explore
