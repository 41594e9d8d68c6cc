#pragma once

#include <map>
#include <string>
#include <vector>

#include "arch/architecture.hpp"

// From what a user typed to a block: parsing, defaults, validity and sub-units.

namespace gfsim::arch {

/// KEY=VALUE pairs, as typed.
using Settings = std::map<std::string, std::string>;

/// One point of the design space.
struct Design {
    const Architecture* architecture;
    /// Of the circuit, with defaults filled in and sub-units' dotted parameters.
    Params params;
    /// Why there is no such design, or empty. If there is none, some defaults may be missing.
    std::string infeasible_reason;

    /// The settings that it has no use for, each with where it would apply, if that is known.
    std::map<std::string, std::string> unused;

    /// The settings of the platform around it, which change nothing in the circuit.
    Params platform;

    bool feasible() const { return infeasible_reason.empty(); }
    std::string operation() const { return architecture->operation(params); }
    /// The circuit's and the platform's.
    Params all_params() const;
    /// "gnb-dl-pipo m=163 T=4 ...". Two designs are the same if this is.
    std::string to_string() const;
};

/// For one design that a user asks for. Throws BadInput for a bad value or a key that the design
/// does not take, and Infeasible if there is no such design.
Design resolve(std::string_view architecture, const Settings& settings);

/// For a point of a sweep. Keys that the design does not take are ignored, and infeasibility is
/// recorded. Still throws BadInput for a value that can never be valid.
Design resolve_leniently(const Architecture& architecture, const Settings& settings);

/// Is asked for each parameter that the settings leave open, with its dotted key and the parameters
/// before it. It gives a value, or nothing for the default.
using Chooser =
    std::function<std::optional<Value>(const std::string& key, const Parameter&, const Params&)>;

/// For a point of a search; otherwise the same.
Design resolve_leniently(const Architecture& architecture, const Settings& settings,
                         const Chooser& chooser);

/// The architectures that a unit parameter of `owner` can name, in some design.
std::vector<const Architecture*> units_for(const Architecture& owner, const Parameter& unit);

/// Every key that some design of the architecture takes, dotted ones and the platform's included.
std::map<std::string, const Parameter*> known_keys(const Architecture& architecture);

/// From now on, build() keeps the outputs of this operation's designs at zero unless `done` is
/// high. The registration of an operation with secret inputs calls it.
void keep_secret(const std::string& operation);

/// The top block of a feasible design. Throws Infeasible if it has too many gates.
circuit::BlockPtr build(const Design& design);

/// The parameters of the sub-unit that the parameter `name` selects.
Params unit_params(const Params& params, const std::string& name);

/// A feasible design, and each unit within it.
void for_each_part(const Architecture& architecture, const Params& params,
                   const std::function<void(const Architecture&, const Params&)>& visit);

/// The block of the sub-unit that the parameter `name` selects, for an architecture to instantiate.
circuit::BlockPtr build_unit(const Params& params, const std::string& name);

}  // namespace gfsim::arch
