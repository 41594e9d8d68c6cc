#pragma once

#include "explore/import/design_file.hpp"
#include "explore/import/fitting/pinout.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {

/// A field, and the order of an element's bits at the ports.
struct FieldClaim {
    arch::Settings field;
    bool is_reflected = false;
    /// The module's own answers point to it, though they may not all be right.
    bool is_suggested = false;
};

/// Those that are worth checking, given the keys that the file has and the order, if that is known.
/// The pinout is in the plain order. Throws Infeasible, asking for a key, if there are none.
std::vector<FieldClaim> field_claims(const DesignFile& file, std::optional<bool> is_reflected,
                                     const Pinout& pinout);

/// Throws BadInput if the keys define no field.
models::Reference reference_of(const std::string& op, const arch::Settings& field);

}  // namespace gfsim::explore
