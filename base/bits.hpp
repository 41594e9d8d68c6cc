#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim {

constexpr int words_for(int width) {
    return (width + 63) / 64;
}

/// A bit vector of fixed width: a field element, a scalar, or the contents of a register.
/// Bit i is in word i / 64, and the bits above the width are zero.
class Bits {
public:
    Bits() = default;
    explicit Bits(int width) : width_(width) {
        if (!is_short()) long_words_.resize(words_for(width));
    }
    /// Keeps the low `width` bits of `value`.
    Bits(int width, std::uint64_t value);
    /// Keeps the low `width` bits of `words`; missing words are zero.
    static Bits from_words(int width, std::span<const std::uint64_t> words);
    static Bits ones(int width);
    /// Reads hex digits, with or without 0x. The width is the least that holds the value.
    /// Throws BadInput for anything else.
    static Bits from_hex(std::string_view text);
    /// The same, and throws BadInput if the value needs more than `width` bits.
    static Bits from_hex(std::string_view text, int width);

    /// Uniform bits from a generator of 64-bit words.
    template <typename Generator>
    static Bits random(int width, Generator& generator) {
        Bits bits(width);
        for (std::uint64_t& word : bits.mutable_words()) word = generator();
        bits.clear_excess();
        return bits;
    }

    int width() const { return width_; }
    std::span<const std::uint64_t> words() const {
        return {is_short() ? short_words_.data() : long_words_.data(), word_count()};
    }
    /// The caller keeps the bits above the width zero.
    std::span<std::uint64_t> mutable_words() {
        return {is_short() ? short_words_.data() : long_words_.data(), word_count()};
    }

    bool operator[](int index) const { return (words()[index / 64] >> (index % 64) & 1) != 0; }
    void set(int index, bool value = true);
    void flip(int index) { mutable_words()[index / 64] ^= std::uint64_t{1} << (index % 64); }

    bool is_zero() const { return bit_length() == 0; }
    /// One more than the position of the highest one.
    int bit_length() const;
    int popcount() const;
    /// Cut, or extended with zeros, at the top.
    Bits resized(int width) const { return from_words(width, words()); }
    /// Bit i of the result is bit (i - shift) mod width.
    Bits rotated(int shift) const;
    /// Lower case, with 0x and no leading zeros.
    std::string to_hex() const;

    /// The widths must be equal.
    Bits& operator^=(const Bits& other);
    Bits& operator&=(const Bits& other);
    friend Bits operator^(Bits left, const Bits& right) { return left ^= right; }
    friend Bits operator&(Bits left, const Bits& right) { return left &= right; }
    friend bool operator==(const Bits&, const Bits&) = default;

private:
    static constexpr int max_short_bits = 576;

    bool is_short() const { return width_ <= max_short_bits; }
    std::size_t word_count() const { return (static_cast<std::size_t>(width_) + 63) / 64; }
    void clear_excess() {
        if (width_ % 64 != 0) mutable_words().back() &= (std::uint64_t{1} << (width_ % 64)) - 1;
    }
    void require_same_width(const Bits& other) const;

    int width_ = 0;
    // Elements of the standard fields need no heap, which would cost more than their product.
    std::array<std::uint64_t, words_for(max_short_bits)> short_words_{};
    std::vector<std::uint64_t> long_words_;
};

std::ostream& operator<<(std::ostream& stream, const Bits& bits);

}  // namespace gfsim
