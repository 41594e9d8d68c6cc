#pragma once

#include <string_view>

namespace gfsim::test {

/// Hands text to one of the parsers that gfsim has of its own: parameters, polynomial, hex, sweep,
/// technology, published or liberty. Returns whether it was accepted. Whatever else than BadInput
/// comes out is a fault.
bool parse_as(std::string_view parser, std::string_view text);

}  // namespace gfsim::test
