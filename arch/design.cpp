#include "arch/design.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "arch/assembly.hpp"
#include "arch/bus_parameters.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/builder.hpp"

namespace gfsim::arch {
namespace {

constexpr std::array field_keys{"m", "T", "poly"};

bool is_field_key(const std::string& key) {
    return std::ranges::find(field_keys, key) != field_keys.end();
}

bool reaches_units(const Parameter& parameter) {
    return parameter.selects_pass &&
           (parameter.name == "optimize" || parameter.name == "clock_gating");
}

/// What a sub-unit takes over from the design around it: the field, d and the passes that are on.
Params inherited(const Params& outer, const Architecture& unit) {
    Params params;
    params.set_basis(outer.basis());
    for (const auto& [key, value] : outer.entries()) {
        const Parameter* own = unit.find_parameter(key);
        if (own == nullptr) continue;
        const bool is_pass = reaches_units(*own) && value == Value(true);
        if (is_field_key(key) || key == "d" || is_pass) params.set(key, value);
    }
    return params;
}

void require_suitable(const std::string& key, const Architecture& unit,
                      const std::string& operation, Basis basis) {
    if (unit.op == operation && unit.works_in(basis)) return;
    std::vector<std::string> suitable;
    for (const Architecture* other : architectures()) {
        if (other->op == operation && other->works_in(basis)) suitable.push_back(other->name);
    }
    const std::string cause = unit.op != operation
                                  ? fmt::format("computes {}, not {}", unit.op, operation)
                                  : fmt::format("does not work in a {} basis",
                                                basis == Basis::normal ? "normal" : "polynomial");
    throw Infeasible(fmt::format("{}={} {}; these would do: {}", key, unit.name, cause,
                                 boost::join(suitable, ", ")));
}

/// Completes the parameters of one design and of its sub-units, and notes which keys it took.
class Resolver {
public:
    Resolver(const Settings& settings, Chooser chooser)
        : settings_(settings), chooser_(std::move(chooser)) {}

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
        // Units inherit from the parameters of passes, which come last.
        for (const Parameter& parameter : declared) {
            if (!parameter.selects_pass || params.has(parameter.name)) continue;
            if (prefix.empty() || !reaches_units(parameter))
                choose(parameter, prefix + parameter.name, params);
            if (!params.has(parameter.name))
                params.set(parameter.name, parameter.default_for(params, parameter.name));
        }
        for (const Parameter& parameter : declared) complete_one(parameter, prefix, params);
    }

    void stop_choosing() { chooser_ = nullptr; }

    /// An infeasible design may not have got as far as the keys of its sub-units.
    std::map<std::string, std::string> unused(bool is_complete) const {
        std::map<std::string, std::string> keys;
        for (const auto& [key, value] : settings_) {
            if (inapplicable_.contains(key)) {
                keys[key] = inapplicable_.at(key);
            } else if (is_complete && !taken_.contains(key)) {
                keys[key] = "";
            }
        }
        return keys;
    }

private:
    void choose(const Parameter& parameter, const std::string& key, Params& params) const {
        if (!chooser_ || !parameter.is_searched || !parameter.follows_from.empty()) return;

        if (const std::optional<Value> value = chooser_(key, parameter, params)) {
            params.set(parameter.name, *value);
            params.note_given(parameter.name);
        }
    }

    void complete_one(const Parameter& parameter, const std::string& prefix, Params& params) {
        const std::string key = prefix + parameter.name;
        if (parameter.applies && !parameter.applies(params)) {
            params.erase(parameter.name);
            inapplicable_[key] = parameter.applies_text;
            return;
        }
        // The first unit of a design takes its d, and each further one may have its own.
        const bool is_open =
            params.has(parameter.name)
                ? parameter.name == "d" && !params.was_given("d") && !follows_owner_
                : !is_field_key(parameter.name);
        if (is_open && !parameter.selects_pass) choose(parameter, key, params);
        // Setting it anew moves it behind the parameters that are declared before it.
        const Value* given = params.find(parameter.name);
        if (given == nullptr && parameter.is_optional()) return;
        const Value value = given != nullptr ? *given : parameter.default_for(params, key);
        params.erase(parameter.name);
        params.set(parameter.name, value);
        if (parameter.makes_basis_normal) params.set_basis(Basis::normal);
        for (const auto& check : parameter.checks) check(params);
        if (parameter.kind == Parameter::Kind::unit) complete_unit(parameter, key, params);
    }

    void complete_unit(const Parameter& parameter, const std::string& key, Params& params) {
        const Architecture& unit = find_architecture(params.text(parameter.name));
        const std::string operation = parameter.unit_operation(params);
        require_suitable(key, unit, operation, params.basis());

        const Params from_outer = inherited(params, unit);
        Params inner = from_outer;
        inner.set_waited_for(!parameter.is_kept_full);
        const auto record = [&] {
            for (const auto& [name, value] : inner.entries()) {
                const Value* outer = from_outer.find(name);
                if (outer == nullptr || *outer != value) {
                    params.set(parameter.name + "." + name, value);
                }
            }
        };
        const std::string owner = key.substr(0, key.size() - parameter.name.size());
        const bool owner_followed = std::exchange(follows_owner_, owners_.insert(owner).second);
        try {
            complete(unit.parameters, key + ".", inner);
            follows_owner_ = owner_followed;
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
    Chooser chooser_;
    /// The prefixes of the designs that have had a unit, and whether this one is its owner's first.
    std::set<std::string> owners_;
    bool follows_owner_ = true;
    std::set<std::string> taken_;
    std::map<std::string, std::string> inapplicable_;
};

/// Throws BadInput for the first key that the design has no use for.
void require_all_used(const Design& design, const Settings& settings) {
    for (const auto& [key, value] : settings) {
        const auto unused = design.unused.find(key);
        if (unused != design.unused.end() && !unused->second.empty()) {
            throw BadInput(fmt::format("{} applies only when {}", key, unused->second));
        }
        if (design.feasible() ? unused == design.unused.end()
                              : known_keys(*design.architecture).contains(key)) {
            continue;
        }
        std::set<std::string> names;
        const Params all = design.all_params();
        for (const auto& entry : all.entries()) names.insert(entry.first);
        for (const Parameter& own : design.architecture->parameters) names.insert(own.name);
        throw BadInput(fmt::format("{}: {}", design.architecture->name,
                                   unknown_name("parameter", key, {names.begin(), names.end()})));
    }
}

std::set<std::string>& secret_operations() {
    static std::set<std::string> names;
    return names;
}

void collect_keys(const Architecture& architecture, const std::string& prefix, int depth,
                  std::map<std::string, const Parameter*>& keys) {
    constexpr int max_unit_depth = 2;
    for (const Parameter& parameter : architecture.parameters) {
        if (depth > 0 && is_field_key(parameter.name)) continue;
        keys.emplace(prefix + parameter.name, &parameter);
        if (parameter.kind != Parameter::Kind::unit || depth == max_unit_depth) continue;
        for (const Architecture* unit : units_for(architecture, parameter)) {
            collect_keys(*unit, prefix + parameter.name + ".", depth + 1, keys);
        }
    }
}

}  // namespace

Params Design::all_params() const {
    Params all = params;
    for (const auto& [key, value] : platform.entries()) all.set(key, value);
    return all;
}

std::string Design::to_string() const {
    return architecture->address() + " " + all_params().to_string();
}

Design resolve(std::string_view architecture, const Settings& settings) {
    Design design = resolve_leniently(find_architecture(architecture), settings);
    require_all_used(design, settings);
    if (!design.feasible()) throw Infeasible(design.infeasible_reason);
    return design;
}

Design resolve_leniently(const Architecture& architecture, const Settings& settings) {
    return resolve_leniently(architecture, settings, nullptr);
}

Design resolve_leniently(const Architecture& architecture, const Settings& settings,
                         const Chooser& chooser) {
    Resolver resolver(settings, chooser);
    Design design{&architecture};
    try {
        resolver.complete(architecture.parameters, "", design.params);
    } catch (const Infeasible& error) {
        design.infeasible_reason = error.what();
    }
    resolver.stop_choosing();
    resolver.complete(platform_parameters(), "", design.platform);
    design.unused = resolver.unused(design.feasible());
    if (design.feasible()) design.infeasible_reason = objection_to_bus(design.platform);
    return design;
}

std::vector<const Architecture*> units_for(const Architecture& owner, const Parameter& unit) {
    std::vector<const Architecture*> units = architectures();
    std::erase_if(units, [&](const Architecture* other) {
        const auto both_work_in = [&](Basis basis) {
            return owner.works_in(basis) && other->works_in(basis);
        };
        return std::ranges::count(unit.choices, other->op) == 0 ||
               !(both_work_in(Basis::polynomial) || both_work_in(Basis::normal));
    });
    return units;
}

std::map<std::string, const Parameter*> known_keys(const Architecture& architecture) {
    std::map<std::string, const Parameter*> keys;
    collect_keys(architecture, "", 0, keys);
    for (const Parameter& parameter : platform_parameters()) keys[parameter.name] = &parameter;
    return keys;
}

void keep_secret(const std::string& operation) {
    secret_operations().insert(operation);
}

circuit::BlockPtr build(const Design& design) {
    if (!design.feasible()) throw Infeasible(design.infeasible_reason);
    circuit::Block block = assemble_alone(*design.architecture, design.params);
    if (secret_operations().contains(block.operation)) {
        if (block.protocol.is_bare()) {
            throw Infeasible(
                fmt::format("{} has secret inputs, so it needs registers=true", block.operation));
        }
        block = silent_until_done(std::move(block));
    }
    return circuit::share(std::move(block));
}

Params unit_params(const Params& params, const std::string& name) {
    const Architecture& unit = find_architecture(params.text(name));
    const std::string prefix = name + ".";
    Params inner = inherited(params, unit);
    for (const auto& [key, value] : params.entries()) {
        if (key.starts_with(prefix)) inner.set(key.substr(prefix.size()), value);
    }
    return inner;
}

void for_each_part(const Architecture& architecture, const Params& params,
                   const std::function<void(const Architecture&, const Params&)>& visit) {
    visit(architecture, params);
    for (const Parameter& parameter : architecture.parameters) {
        if (parameter.kind != Parameter::Kind::unit || !params.has(parameter.name)) continue;
        for_each_part(find_architecture(params.text(parameter.name)),
                      unit_params(params, parameter.name), visit);
    }
}

circuit::BlockPtr build_unit(const Params& params, const std::string& name) {
    return circuit::share(
        assemble_unit(find_architecture(params.text(name)), unit_params(params, name)));
}

}  // namespace gfsim::arch
