#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace gfsim {

/// A fingerprint of some bytes, the same on every machine.
struct Digest {
    std::array<std::uint8_t, 16> bytes{};

    static Digest of(std::string_view text);
    /// Throws std::exception for text that to_hex() did not write.
    static Digest from_hex(std::string_view hex);
    std::string to_hex() const;
    friend auto operator<=>(const Digest&, const Digest&) = default;
};

}  // namespace gfsim
