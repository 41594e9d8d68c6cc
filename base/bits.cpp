#include "base/bits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <ostream>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"

namespace gfsim {

Bits::Bits(int width, std::uint64_t value) : Bits(from_words(width, {&value, 1})) {}

Bits Bits::from_words(int width, std::span<const std::uint64_t> words) {
    Bits bits(width);
    std::copy_n(words.begin(), std::min(words.size(), bits.word_count()),
                bits.mutable_words().begin());
    bits.clear_excess();
    return bits;
}

Bits Bits::ones(int width) {
    return from_words(width, std::vector(words_for(width), ~std::uint64_t{0}));
}

Bits Bits::from_hex(std::string_view text) {
    constexpr std::size_t max_digits = 1 << 20;
    constexpr std::string_view separators = " \t\r\n_:";
    std::string joined(trim(text));
    if (joined.starts_with("0x") || joined.starts_with("0X")) joined.erase(0, 2);
    std::erase_if(joined, [&](char letter) { return separators.find(letter) != separators.npos; });
    std::string_view digits = joined;
    if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != digits.npos) {
        throw BadInput(fmt::format("{} is not a hex number", quote(text)));
    }
    if (digits.size() > max_digits) {
        throw BadInput(fmt::format("{} has more than {} digits", quote(text), max_digits));
    }
    Bits bits(static_cast<int>(4 * digits.size()));
    for (std::uint64_t& word : bits.mutable_words()) {
        const std::size_t count = std::min<std::size_t>(16, digits.size());
        const char* end = digits.data() + digits.size();
        std::from_chars(end - count, end, word, 16);
        digits.remove_suffix(count);
    }
    return bits.resized(bits.bit_length());
}

Bits Bits::from_hex(std::string_view text, int width) {
    const Bits bits = from_hex(text);
    if (bits.width() > width) {
        throw BadInput(
            fmt::format("{} has {} bits, but only {} fit", quote(text), bits.width(), width));
    }
    return bits.resized(width);
}

void Bits::set(int index, bool value) {
    if ((*this)[index] != value) flip(index);
}

int Bits::bit_length() const {
    for (int i = static_cast<int>(word_count()) - 1; i >= 0; --i) {
        if (words()[i] != 0) return 64 * i + static_cast<int>(std::bit_width(words()[i]));
    }
    return 0;
}

int Bits::popcount() const {
    int count = 0;
    for (const std::uint64_t word : words()) count += std::popcount(word);
    return count;
}

Bits Bits::rotated(int shift) const {
    Bits result(width_);
    for (int i = 0; i < width_; ++i) {
        if ((*this)[i]) result.flip(wrap(std::int64_t{i} + shift, width_));
    }
    return result;
}

std::string Bits::to_hex() const {
    int top = words_for(bit_length()) - 1;
    if (top < 0) return "0x0";
    std::string text = fmt::format("{:#x}", words()[top]);
    while (top-- > 0) text += fmt::format("{:016x}", words()[top]);
    return text;
}

Bits& Bits::operator^=(const Bits& other) {
    require_same_width(other);
    for (std::size_t i = 0; i < word_count(); ++i) mutable_words()[i] ^= other.words()[i];
    return *this;
}

Bits& Bits::operator&=(const Bits& other) {
    require_same_width(other);
    for (std::size_t i = 0; i < word_count(); ++i) mutable_words()[i] &= other.words()[i];
    return *this;
}

void Bits::require_same_width(const Bits& other) const {
    if (width_ != other.width_) {
        throw std::invalid_argument(
            fmt::format("bit vectors of widths {} and {} are combined", width_, other.width_));
    }
}

std::ostream& operator<<(std::ostream& stream, const Bits& bits) {
    return stream << bits.width() << "'" << bits.to_hex();
}

}  // namespace gfsim
