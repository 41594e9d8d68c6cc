#pragma once

#include <span>
#include <string>
#include <vector>

#include "arch/design.hpp"
#include "explore/point/record.hpp"

// Designs and their parameters as a user types them.

namespace gfsim::explore {

/// Reads KEY=VALUE words, such as parameters or the values of --in. Throws BadInput for any other
/// word, and for a key that comes twice.
arch::Settings parse_settings(std::span<const std::string> words);

/// What a choice or a unit may be set to. Empty for other parameters.
std::vector<std::string> named_values(const arch::Architecture& owner,
                                      const arch::Parameter& parameter);

/// Adds the parameters that define its function, where `keys` lacks them.
void add_defining_keys(const arch::Architecture& architecture, std::vector<std::string>& keys);

bool is_platform_parameter(const std::string& name);

/// "gnb-dl-pipo m=163 d=8": a design without the parameters that have their defaults.
/// The curve or else the field degree, and the digit size, always stay.
std::string short_text(const arch::Design& design);
std::string short_text(const Record& record);

}  // namespace gfsim::explore
