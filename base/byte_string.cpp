#include "base/byte_string.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim {

Bits parse_bytes(std::string_view text) {
    text = trim(text);
    if (text.empty()) return Bits(0);
    const Bits number = Bits::from_hex(text);
    const bool has_prefix = text.starts_with("0x") || text.starts_with("0X");
    const auto is_digit = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
    const auto digits = std::ranges::count_if(text.substr(has_prefix ? 2 : 0), is_digit);
    if (digits % 2 != 0) {
        throw BadInput(
            fmt::format("{} has an odd number of digits, so it is not whole bytes", quote(text)));
    }
    return bytes_reversed(number.resized(4 * static_cast<int>(digits)));
}

std::string print_bytes(const Bits& bytes) {
    std::string text;
    for (int bit = 0; bit < bytes.width(); bit += 8)
        text += fmt::format("{:02x}", bytes.words()[bit / 64] >> bit % 64 & 0xff);
    return text;
}

Bits bytes_reversed(const Bits& bytes) {
    Bits reversed = bytes;
    std::ranges::reverse(std::as_writable_bytes(reversed.mutable_words()).first(bytes.width() / 8));
    return reversed;
}

std::vector<Bits> blocks_of(const Bits& message, int block_bits) {
    std::vector blocks(message.width() / block_bits, Bits(block_bits));
    for (auto rest = std::as_bytes(message.words()); Bits & block : blocks) {
        std::memcpy(block.mutable_words().data(), rest.data(), block_bits / 8);
        rest = rest.subspan(block_bits / 8);
    }
    return blocks;
}

}  // namespace gfsim
