#include "explore/io/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace gfsim::explore {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

std::optional<std::string> convert(std::string bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = text.size();
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    if (from_left != 0) return std::nullopt;
    text.resize(text.size() - to_left);
    return text;
}

/// Told by the byte-order mark, or else by the zeros around the first character.
const char* wide_encoding(std::string_view bytes) {
    if (bytes.size() < 2) return nullptr;
    if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
    if (bytes.starts_with("\xfe\xff") || bytes[0] == '\0') return "UTF-16BE";
    if (!bytes.starts_with("\xff\xfe") && bytes[1] != '\0') return nullptr;
    return bytes.substr(2).starts_with("\0\0"sv) ? "UTF-32LE" : "UTF-16LE";
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes) {
    const std::string raw(bytes);
    std::optional<std::string> text = raw;
    if (const char* encoding = wide_encoding(bytes)) {
        text = convert(raw, encoding);
    } else if (std::ranges::any_of(bytes, [](char byte) { return (byte & 0x80) != 0; }) &&
               !convert(raw, "UTF-8")) {
        text = convert(raw, "WINDOWS-1252");
    }
    while (text && text->starts_with(utf8_mark)) text->erase(0, utf8_mark.size());
    return text;
}

}  // namespace gfsim::explore
