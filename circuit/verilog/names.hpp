#pragma once

#include <set>
#include <string>

#include "base/bits.hpp"

namespace gfsim::circuit::verilog {

bool is_keyword(const std::string& name);

/// A port keeps its name, as an escaped identifier if Verilog reserves it.
std::string port_name(const std::string& name);

/// "[7:0] ", or nothing for one bit.
std::string range(int width);

std::string literal(const Bits& value);

/// The names of one scope.
class Namespace {
public:
    /// `wanted`, with a number added if it is taken or reserved.
    std::string claim(const std::string& wanted);

private:
    std::set<std::string> taken_;
};

}  // namespace gfsim::circuit::verilog
