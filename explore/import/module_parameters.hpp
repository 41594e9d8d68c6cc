// A module's parameters as a design's, and back.
#pragma once

#include <string>
#include <vector>

#include "arch/parameter.hpp"

namespace gfsim::explore {

/// Reads 27, 0x1b, 8'h1b or 5'b11011. The width is the literal's, or else at least 32. Throws
/// BadInput for anything else.
Bits constant_of(std::string_view text);

/// An integer, a hex value or a choice of words, by the first of the values. A search tries the
/// others. Throws BadInput if one is of another kind.
arch::Parameter declared_parameter(const std::string& name, const std::vector<std::string>& values);

/// As ModuleParameters has it, with the width of the default.
std::string verilog_value(const arch::Value& value, const std::string& default_text);

}  // namespace gfsim::explore
