// Bits as a string of bytes, of which the first is in the lowest bits, as in memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace gfsim {

/// Two hex digits for each byte, so that leading zeros count. Takes the prefix and the separators
/// that Bits::from_hex does, and throws BadInput for anything else.
Bits parse_bytes(std::string_view text);

/// Lower case, and without a prefix.
std::string print_bytes(const Bits& bytes);

/// The first byte becomes the last.
Bits bytes_reversed(const Bits& bytes);

/// From the lowest bits up. The width is a multiple of `block_bits`, and that of 8.
std::vector<Bits> blocks_of(const Bits& message, int block_bits);

}  // namespace gfsim
