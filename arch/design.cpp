#include "arch/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/builder.hpp"

namespace gfsim::arch {
namespace {

constexpr std::array field_keys{"m", "T", "poly"};

bool is_field_key(const std::string& key) {
    return std::ranges::find(field_keys, key) != field_keys.end();
}

/// What a sub-unit takes over from the design around it: the field, and d.
Params inherited(const Params& outer, const Architecture& unit) {
    Params params;
    for (const auto& [key, value] : outer.entries()) {
        if ((is_field_key(key) || key == "d") && unit.find_parameter(key) != nullptr) {
            params.set(key, value);
        }
    }
    return params;
}

bool suits(const Architecture& unit, const std::string& operation, bool normal_basis) {
    return unit.op == operation && (unit.find_parameter("T") != nullptr) == normal_basis;
}

void require_suitable(const std::string& key, const Architecture& unit,
                      const std::string& operation, bool normal_basis) {
    if (suits(unit, operation, normal_basis)) return;
    std::vector<std::string> suitable;
    for (const Architecture* other : architectures()) {
        if (suits(*other, operation, normal_basis)) suitable.push_back(other->name);
    }
    const std::string cause =
        unit.op != operation
            ? fmt::format("computes {}, not {}", unit.op, operation)
            : fmt::format("does not work in a {} basis", normal_basis ? "normal" : "polynomial");
    throw Infeasible(
        fmt::format("{}={} {}; these would do: {}", key, unit.name, cause, join(suitable)));
}

/// Completes the parameters of one design and of its sub-units, and notes which keys it took.
class Resolver {
public:
    explicit Resolver(const Settings& settings) : settings_(settings) {}

    /// Adds to `params`, which is left as far as it got if this throws. `prefix` is "" or "unit.".
    void complete(const std::vector<Parameter>& declared, const std::string& prefix,
                  Params& params) {
        for (const Parameter& parameter : declared) {
            const auto given = settings_.find(prefix + parameter.name);
            if (given == settings_.end() || (!prefix.empty() && is_field_key(parameter.name))) {
                continue;
            }
            params.set(parameter.name, parameter.parse(given->first, given->second));
            params.note_given(parameter.name);
            taken_.insert(given->first);
        }
        for (const Parameter& parameter : declared) complete_one(parameter, prefix, params);
    }

    /// Throws BadInput for the first key that the design has no use for.
    void require_all_taken(const Design& design) const {
        for (const auto& [key, value] : settings_) {
            if (const auto unused = inapplicable_.find(key); unused != inapplicable_.end()) {
                throw BadInput(fmt::format("{} applies only when {}", key, unused->second));
            }
            // An infeasible design may not have got as far as its sub-units.
            if (taken_.contains(key) ||
                (!design.feasible() && known_keys(*design.architecture).contains(key))) {
                continue;
            }
            std::set<std::string> names;
            for (const auto& entry : design.params.entries()) names.insert(entry.first);
            for (const Parameter& own : design.architecture->parameters) names.insert(own.name);
            throw BadInput(
                fmt::format("{}: {}", design.architecture->name,
                            unknown_name("parameter", key, {names.begin(), names.end()})));
        }
    }

private:
    void complete_one(const Parameter& parameter, const std::string& prefix, Params& params) {
        const std::string key = prefix + parameter.name;
        if (parameter.applies && !parameter.applies(params)) {
            params.erase(parameter.name);
            inapplicable_[key] = parameter.applies_text;
            return;
        }
        if (!params.has(parameter.name) && !parameter.default_value) {
            throw BadInput(fmt::format("{}, the {}, is required", key, parameter.help));
        }
        // Setting it anew moves it behind the parameters that are declared before it.
        const Value* given = params.find(parameter.name);
        const Value value = given != nullptr ? *given : parameter.default_value(params);
        params.erase(parameter.name);
        params.set(parameter.name, value);
        for (const auto& check : parameter.checks) check(params);
        if (parameter.kind == Parameter::Kind::unit) complete_unit(parameter, key, params);
    }

    void complete_unit(const Parameter& parameter, const std::string& key, Params& params) {
        const Architecture& unit = find_architecture(params.text(parameter.name));
        const std::string operation = parameter.unit_operation(params);
        require_suitable(key, unit, operation, params.has("T"));

        const Params from_outer = inherited(params, unit);
        Params inner = from_outer;
        const auto record = [&] {
            for (const auto& [name, value] : inner.entries()) {
                const Value* outer = from_outer.find(name);
                if (outer == nullptr || *outer != value) {
                    params.set(parameter.name + "." + name, value);
                }
            }
        };
        try {
            complete(unit.parameters, key + ".", inner);
        } catch (const Infeasible& error) {
            record();
            throw Infeasible(fmt::format("{}={}: {}", key, unit.name, error.what()));
        }
        record();
        if (unit.operation(inner) != operation) {
            throw Infeasible(fmt::format("{}={} computes {} with these parameters, not {}", key,
                                         unit.name, unit.operation(inner), operation));
        }
    }

    const Settings& settings_;
    std::set<std::string> taken_;
    std::map<std::string, std::string> inapplicable_;
};

Design resolve_with(Resolver& resolver, const Architecture& architecture) {
    Design design{&architecture};
    try {
        resolver.complete(architecture.parameters, "", design.params);
    } catch (const Infeasible& error) {
        design.infeasible_reason = error.what();
    }
    resolver.complete(platform_parameters(), "", design.params);
    return design;
}

void collect_keys(const Architecture& architecture, const std::string& prefix, int depth,
                  std::map<std::string, const Parameter*>& keys) {
    constexpr int max_unit_depth = 2;
    for (const Parameter& parameter : architecture.parameters) {
        if (depth > 0 && is_field_key(parameter.name)) continue;
        keys.emplace(prefix + parameter.name, &parameter);
        if (parameter.kind != Parameter::Kind::unit || depth == max_unit_depth) continue;
        for (const Architecture* unit : architectures()) {
            if (std::ranges::find(parameter.choices, unit->op) != parameter.choices.end()) {
                collect_keys(*unit, prefix + parameter.name + ".", depth + 1, keys);
            }
        }
    }
}

circuit::Block build_block(const Architecture& architecture, const Params& params) {
    if (!architecture.build) {
        throw CircuitError(
            fmt::format("architecture '{}' has no build function", architecture.name));
    }
    circuit::Block block = architecture.build(params);
    block.operation = architecture.operation(params);
    return block;
}

}  // namespace

std::string Design::to_string() const {
    return architecture->name + " " + params.to_string();
}

Design resolve(std::string_view architecture, const Settings& settings) {
    Resolver resolver(settings);
    Design design = resolve_with(resolver, find_architecture(architecture));
    resolver.require_all_taken(design);
    if (!design.feasible()) throw Infeasible(design.infeasible_reason);
    return design;
}

Design resolve_leniently(const Architecture& architecture, const Settings& settings) {
    Resolver resolver(settings);
    return resolve_with(resolver, architecture);
}

std::map<std::string, const Parameter*> known_keys(const Architecture& architecture) {
    std::map<std::string, const Parameter*> keys;
    collect_keys(architecture, "", 0, keys);
    for (const Parameter& parameter : platform_parameters()) keys[parameter.name] = &parameter;
    return keys;
}

circuit::BlockPtr build(const Design& design) {
    if (!design.feasible()) throw Infeasible(design.infeasible_reason);
    return circuit::share(circuit::standalone(build_block(*design.architecture, design.params)));
}

circuit::BlockPtr build_unit(const Params& params, const std::string& name) {
    const Architecture& unit = find_architecture(params.text(name));
    const std::string prefix = name + ".";
    Params inner = inherited(params, unit);
    for (const auto& [key, value] : params.entries()) {
        if (key.starts_with(prefix)) inner.set(key.substr(prefix.size()), value);
    }
    return circuit::share(build_block(unit, inner));
}

}  // namespace gfsim::arch
