#include <algorithm>

#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "models/conformance.hpp"

namespace gfsim::models {
namespace {

using arch::Parameter;

constexpr int max_attempts = 5000;
/// This keeps one check to a fraction of a second: processors take m² clocks or more.
constexpr int max_slow_degree = 13;

int between(int least, int greatest, Generator& generator) {
    return least + static_cast<int>(generator() % (greatest - least + 1));
}

template <typename Item>
const Item& one_of(const std::vector<Item>& items, Generator& generator) {
    return items[generator() % items.size()];
}

arith::Modulus random_modulus(int m, Generator& generator) {
    while (true) {
        arith::Modulus modulus{{m}};
        for (int exponent = m - 1; exponent > 0; --exponent) {
            if (generator() % 2 == 0) modulus.exponents.push_back(exponent);
        }
        modulus.exponents.push_back(0);
        if (arith::is_irreducible(modulus)) return modulus;
    }
}

/// The ends of a range are where designs break, so they come up often.
int random_integer(const Parameter& parameter, int m, Generator& generator) {
    const int least = parameter.least;
    const int greatest = std::clamp(m, least, parameter.greatest);
    return one_of<int>({least, greatest, between(least, std::min(greatest, least + 3), generator),
                        between(least, greatest, generator), between(least, greatest, generator)},
                       generator);
}

std::string random_value(const arch::Architecture& owner, const Parameter& parameter, int m,
                         Generator& generator) {
    if (parameter.makes_basis_normal) {
        std::vector<int> types = arith::normal_basis_types(m);
        types.resize(3, 1);
        return std::to_string(one_of(types, generator));
    }
    switch (parameter.kind) {
    case Parameter::Kind::integer:
    case Parameter::Kind::real:
        return std::to_string(random_integer(parameter, m, generator));
    case Parameter::Kind::flag:
        return generator() % 2 == 0 ? "false" : "true";
    case Parameter::Kind::choice:
        return one_of(parameter.choices, generator);
    case Parameter::Kind::modulus:
        return random_modulus(m, generator).to_string();
    case Parameter::Kind::element:
        return Bits::random(m, generator).to_hex();
    case Parameter::Kind::unit:
        break;
    }
    const std::vector<const arch::Architecture*> units = arch::units_for(owner, parameter);
    return units.empty() ? "" : one_of(units, generator)->name;
}

}  // namespace

arch::Design random_design(const arch::Architecture& architecture, Generator& generator,
                           std::int64_t max_gates) {
    auto keys = arch::known_keys(architecture);
    for (const Parameter& parameter : arch::platform_parameters()) keys.erase(parameter.name);
    const bool is_slow =
        find_operation(architecture.op).default_vectors < Operation{}.default_vectors;
    const Parameter* degree = architecture.find_parameter("m");
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        // Some fields span several machine words.
        const int greatest = is_slow ? max_slow_degree : generator() % 4 == 0 ? 140 : 24;
        const int m = degree != nullptr && degree->values_worth_trying
                          ? one_of(degree->values_worth_trying({}), generator)
                          : between(2, greatest, generator);
        arch::Settings settings;
        for (const auto& [key, parameter] : keys) {
            const bool is_dotted = key != parameter->name;
            if (generator() % 4 < (is_dotted ? 1 : 3))
                settings[key] = random_value(architecture, *parameter, m, generator);
        }
        settings["m"] = std::to_string(m);
        try {
            arch::Design design = arch::resolve_leniently(architecture, settings);
            if (design.feasible() && arch::build(design)->gate_bound <= max_gates) return design;
        } catch (const BadInput&) {
            continue;  // Values that do not go together: draw again.
        }
    }
    throw Infeasible("no small design of " + architecture.name + " was found; give its parameters");
}

}  // namespace gfsim::models
